import { jsonOrText } from '../../../base/json.ts'
import { dialects } from '../dialects.ts'
import type { Connection } from '../http/connection.ts'
import * as faults from '../http/faults.ts'
import { failureOf, readUpTo, send, succeeded } from '../http/send.ts'

interface Inquiry {
  url: URL
  /** The header that takes the key, where it is not the dialect's. */
  keyHeader?: string | undefined
}

interface Deadline {
  milliseconds: number
  /** Comes between the provider's name and the time. */
  how?: string
  signal?: AbortSignal
}

const answerCharacters = 16_000_000

/** One GET. Gives its JSON, or its text if it is not JSON, or undefined if there is no such page. */
export async function inquire(
  connection: Connection,
  { url, keyHeader }: Inquiry,
  signal: AbortSignal,
): Promise<unknown> {
  const { provider, key } = connection
  const headers = keyHeader ? { [keyHeader]: key } : dialects[provider.kind].inquiryHeaders(key)
  const response = await send(connection, { url, headers }, signal)
  const body = await readUpTo(
    response,
    succeeded(response) ? answerCharacters : faults.openingCharacters,
  )
  signal.throwIfAborted()

  if (response.statusCode === 404 || response.statusCode === 405) return undefined
  if (!succeeded(response)) throw failureOf(connection, response, body)
  if (body.length > answerCharacters)
    throw faults.tooMuch(connection, answerCharacters, 'character')
  if (!response.complete) throw faults.cutOff(connection)
  return jsonOrText(body.trim())
}

/** Runs requests against a deadline, and hangs up on any that are left. */
export async function within<Result>(
  connection: Connection,
  { milliseconds, how = 'did not answer in', signal }: Deadline,
  task: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const hangUp = new AbortController()
  const either = AbortSignal.any([hangUp.signal, ...(signal ? [signal] : [])])
  const timer = setTimeout(
    () => hangUp.abort(faults.tooSlow(connection, how, milliseconds)),
    milliseconds,
  )

  try {
    return await task(either)
  } catch (error) {
    either.throwIfAborted()
    throw error
  } finally {
    clearTimeout(timer)
    hangUp.abort()
  }
}
