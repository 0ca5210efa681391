// A failure here keeps the server's words but never a `cause`: causes reach the log, and the
// errors of the SDK and of Node carry whole requests and responses, which may hold the key.
import { messageOf, systemCode } from '../../../base/failures.ts'
import { isObject, jsonOrText } from '../../../base/json.ts'
import { excerpt, plural } from '../../../base/text.ts'
import { CroftError, limits, type Locality } from '../../../contract/index.ts'
import { endpointOf, originOf } from './addresses.ts'
import {
  type Ability,
  diagnose,
  type Diagnosis,
  isWebPage,
  windowNamedIn,
  wordsOf,
} from './complaints.ts'
import { Overflow } from '../../requests.ts'
import { presetOf } from '../presets.ts'
import type { Connection } from './connection.ts'
import { hideKeyInComplaint } from '../keys/redaction.ts'

/** A failure of a server, with what callers need to know of it beyond its words. */
export class ServerFault extends CroftError {
  /** Whether waiting may mend it. */
  passing = false
  /** What the server says that the model cannot do. */
  lacks: Ability | undefined
  /** Whether it was refused in JSON, as an API would. */
  inJson = false
  /** The server's Retry-After header. */
  retryAfter: string | undefined
}

/** Enough of a body to explain what is wrong with it. */
export const openingCharacters = 16 * 1024

const quotedCharacters = 300
const checkAddress = 'Check the address: it should be that of the API.'
const tryAgain = 'Try again, or choose another model.'

const passingNetworkCodes =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)(UNREACH|DOWN)|EAI_AGAIN)$/

function fault({ provider, key }: Connection, diagnosis: Diagnosis, words = ''): CroftError {
  const { code, finding, remedy, passing = false, lacks } = diagnosis
  const quoted = excerpt(hideKeyInComplaint(words, key), quotedCharacters)
  const sentence = `"${provider.name}" ${finding}${quoted && `: ${quoted}`}`
  const message = /[.!?…]$/.test(sentence) ? sentence : `${sentence}.`

  if (code !== 'context_overflow') {
    return Object.assign(new ServerFault(code, message, { remedy }), { passing, lacks })
  }
  const enlarge = presetOf(provider)?.enlarge
  return new Overflow(code, message, {
    remedy: enlarge ? `Start a new conversation, or ${enlarge}.` : remedy,
  })
}

function badReply(connection: Connection, finding: string, remedy: string, words?: string) {
  return fault(connection, { code: 'provider_bad_reply', finding, remedy }, words)
}

/** Whether a body, or a chunk of a stream, reports an error. */
export function isComplaint(value: unknown): boolean {
  if (Array.isArray(value)) return isComplaint(value[0])
  if (!isObject(value)) return false
  // OpenRouter can put it inside a choice.
  return Boolean(value.error) || value.object === 'error' || isComplaint(value.choices)
}

/** An error status, or with no status an error inside a 200. */
export function refused(
  connection: Connection,
  { status, body, retryAfter }: { status?: number; body: string; retryAfter?: string },
): CroftError {
  const diagnosis = diagnose(status, isWebPage(body) ? '' : body)
  const finding = status ? `${diagnosis.finding} (HTTP ${status})` : diagnosis.finding
  const error = fault(connection, { ...diagnosis, finding }, wordsOf(body))
  if (error instanceof ServerFault) {
    error.retryAfter = retryAfter
    error.inJson = typeof jsonOrText(body) === 'object'
  }
  if (error instanceof Overflow) error.window = windowNamedIn(body)
  return error
}

export function unreachable(connection: Connection, cause: unknown): CroftError {
  const code = systemCode(cause) ?? ''
  const diagnosis: Diagnosis = {
    code: 'provider_unavailable',
    finding: `cannot be reached at ${originOf(connection.provider)}`,
    remedy:
      'Check that its server is running, and that the address and its http or https are right.',
    ...(passingNetworkCodes.test(code) && { passing: true }),
  }
  // A name with several addresses fails with a code and no message.
  return fault(connection, diagnosis, messageOf(cause) || code)
}

export function leadsAway(
  connection: Connection,
  { host, claimed, address = 'no address' }: { host: string; claimed: Locality; address?: string },
): CroftError {
  return fault(connection, {
    code: 'provider_unavailable',
    finding: `was sent nothing, because ${host} looks like a name on ${claimed.name} but leads outside it, to ${address}`,
    remedy: "Use the server's IP address, or its public name if it is on the internet.",
  })
}

export function redirected(connection: Connection, location = ''): CroftError {
  const target = URL.parse(location, endpointOf(connection.provider).href)
  const diagnosis: Diagnosis = {
    code: 'provider_rejected',
    finding: 'answered with a redirect, which Croft does not follow',
    remedy: 'If you trust the new address, use it in place of this one.',
  }
  return fault(connection, diagnosis, location && target ? target.origin + target.pathname : '')
}

export function notAStream(connection: Connection, body: string): CroftError {
  if (isComplaint(jsonOrText(body))) return refused(connection, { body })

  const finding = `answered with ${isWebPage(body) ? 'a web page' : 'something else'} instead of a streamed reply`
  return badReply(connection, finding, checkAddress, wordsOf(body))
}

/** An answer of undefined stands for no such page. */
export function notAList(connection: Connection, answer: unknown): CroftError {
  const remedy = `${checkAddress} If it is, type the model's name.`
  if (answer === undefined) {
    const finding = 'has no list of models at that address'
    return fault(connection, { code: 'provider_rejected', finding, remedy })
  }

  const body = typeof answer === 'string' ? answer : JSON.stringify(answer)
  const opening = body.slice(0, openingCharacters)
  if (isComplaint(answer)) return refused(connection, { body: opening })

  const finding = `answered with ${isWebPage(body) ? 'a web page' : 'something else'} instead of a list of models`
  return badReply(connection, finding, remedy, wordsOf(opening))
}

export function tooMuch(connection: Connection, limit: number, noun: string): CroftError {
  const finding = `answered with a list of more than ${plural(limit, noun)}`
  return badReply(connection, finding, "Type the model's name instead.")
}

/** The SDK could not make sense of the stream. */
export function unreadable(connection: Connection, cause: unknown): CroftError {
  // Its Anthropic client throws when the first event is an error, and keeps that event here.
  if (isObject(cause) && typeof cause.responseBody === 'string') {
    return refused(connection, { body: cause.responseBody })
  }
  const remedy = 'Check that the kind of provider is right, or try again.'
  // Later lines are the parser's, which quotes scraps of the text too short to know for a key.
  const [words] = messageOf(cause).split('\n')
  return badReply(connection, 'sent a reply that cannot be read', remedy, words)
}

export function cutOff(connection: Connection): CroftError {
  return fault(connection, {
    code: 'provider_unavailable',
    finding: 'broke off before its reply was complete',
    remedy: tryAgain,
    passing: true,
  })
}

export function tooSlow(connection: Connection, how: string, milliseconds: number): CroftError {
  const minutes = milliseconds / 60_000
  const time = minutes >= 1 ? plural(minutes, 'minute') : plural(milliseconds / 1000, 'second')
  return fault(connection, {
    code: 'provider_unavailable',
    finding: `${how} ${time}`,
    remedy: 'Check that its server is still working, or choose a faster model.',
  })
}

export function empty(connection: Connection, truncated: boolean): CroftError {
  const finding = truncated
    ? 'met its output limit before it had finished a word or a call'
    : 'answered with no text and no tool call'
  return badReply(connection, finding, tryAgain)
}

/** A limit that is met before the first token is the window's. */
export function noRoomToAnswer(connection: Connection): CroftError {
  return fault(connection, {
    code: 'context_overflow',
    finding: 'had no room left in its context window to answer',
    remedy: 'Give the model a larger window on its server, or choose another.',
  })
}

export function endless(connection: Connection): CroftError {
  const finding = `was still writing after ${plural(limits.messageCharacters, 'character')}`
  return badReply(connection, finding, tryAgain)
}

export function filtered(connection: Connection): CroftError {
  return fault(connection, {
    code: 'provider_rejected',
    finding: "had its reply stopped by the provider's content filter",
    remedy: 'Put the request another way, or choose another model.',
  })
}
