import { once } from 'node:events'
import type { Agent, ClientRequest, IncomingMessage } from 'node:http'
import { text } from 'node:stream/consumers'
import { createParser } from 'eventsource-parser'
import { z } from 'zod'
import { messageOf, systemCode } from '../../base/failures.ts'
import type { Home } from '../../base/home/index.ts'
import { newSecret } from '../../base/ids.ts'
import { parseJsonAs } from '../../base/json.ts'
import { CroftError, type CroftEvent, type Envelope, unwrap } from '../../contract/index.ts'
import { agentHeader, type Credentials, proofOfToken, windowKeyOf } from '../server/index.ts'
import { type Address, readAddress } from './address.ts'
import { createAgent, request } from './http.ts'

const proofTimeoutMs = 3000
const proofReply = z.object({ value: z.object({ proof: z.string() }) })

/** One connection to the process that holds the home. It serves one stream, or calls in turn. */
export interface RemoteOwner {
  address: Address
  /** Undefined if the owner left before taking the call, which is then safe to make again. */
  call(method: string, input: unknown, credentials: Credentials): Promise<Envelope | undefined>
  /** Undefined if the owner has left. The events end when it does, or when the signal aborts. */
  events(credentials: Credentials, signal: AbortSignal): Promise<EventStream | undefined>
  /** Keeps a passing owner from leaving until the signal aborts. False if it has left already. */
  hold(credentials: Credentials, signal: AbortSignal): Promise<boolean>
  hangUp(): void
}

type EventStream = AsyncIterable<CroftEvent>

/** The running owner, if the address file leads to one. */
export async function findOwner(home: Home): Promise<RemoteOwner | undefined> {
  const address = await readAddress(home)
  return address && reachOwner(address)
}

/** Anything may listen on an old address, so nothing is sent before it proves to be that Croft. */
export async function reachOwner(address: Address): Promise<RemoteOwner | undefined> {
  const agent = createAgent({ keepAlive: true, maxSockets: 1 })
  const hangUp = () => agent.destroy()
  if (!(await provesItself(address, agent))) {
    hangUp()
    return undefined
  }

  // The proof holds for this connection only.
  agent.createConnection = (_options, done) => {
    const error = Object.assign(new Error('The owner hung up'), { code: 'ECONNRESET' })
    done?.(error, undefined as never)
    return undefined
  }

  const headersOf = ({ token, agent, atWindow }: Credentials) =>
    headersFor(token ?? (atWindow ? windowKeyOf(address.token) : address.token), agent)

  async function stayOn(path: string, credentials: Credentials, signal: AbortSignal) {
    const asking = request(address.url, { path, agent, headers: headersOf(credentials), signal })
    const response = await unlessCutOff(responseTo(asking.end()))
    if (response && response.statusCode !== 200) unwrap(await envelopeOf(response).finally(hangUp))
    return response
  }

  return {
    address,
    hangUp,
    call(method, input, credentials) {
      const body = Buffer.from(JSON.stringify(input === undefined ? {} : input))
      const path = `/api/${encodeURIComponent(method)}`
      const length = { 'Content-Length': body.length, Expect: '100-continue' }
      const headers = { ...headersOf(credentials), ...length }
      const call = request(address.url, { path, method: 'POST', agent, headers })
      return sendWhenTaken(call, body)
    },
    async events(credentials, signal) {
      const response = await stayOn('/api/events', credentials, signal)
      return response && eventsOf(response, hangUp)
    },
    async hold(credentials, signal) {
      const response = await stayOn('/api/hold', credentials, signal)
      response?.on('error', hangUp).on('end', hangUp).resume()
      return response !== undefined
    },
  }
}

export function headersFor(token: string, agent?: string): Record<string, string> {
  return {
    Authorization: `Bearer ${encodeURIComponent(token)}`,
    ...(agent !== undefined && { [agentHeader]: encodeURIComponent(agent) }),
  }
}

async function provesItself({ url, token }: Address, agent: Agent): Promise<boolean> {
  const challenge = newSecret()
  const signal = AbortSignal.timeout(proofTimeoutMs)
  const asking = request(`${url}/api/proof?challenge=${challenge}`, { agent })
  const giveUp = () => asking.destroy()
  signal.addEventListener('abort', giveUp)

  const reply = await unlessCutOff(responseTo(asking.end()).then(text))
  signal.removeEventListener('abort', giveUp)
  return parseJsonAs(proofReply, reply ?? '')?.value.proof === proofOfToken(token, challenge)
}

/**
 * The body leaves only after "100 Continue", and an owner that has said so stays to answer.
 * So a connection lost before that word has done nothing, and only a crash can lose a reply.
 */
async function sendWhenTaken(call: ClientRequest, body: Buffer): Promise<Envelope | undefined> {
  call.once('continue', () => call.end(body))
  try {
    return await envelopeOf(await responseTo(call))
  } catch (cause) {
    if (!call.writableEnded) return undefined

    const message = `Croft ended before it answered (${messageOf(cause)}).`
    const remedy = 'Check whether the call took effect before you repeat it.'
    throw new CroftError('runtime_unavailable', message, { remedy, cause })
  }
}

export async function responseTo(sent: ClientRequest): Promise<IncomingMessage> {
  // An error after the response has begun also reaches the response, and is handled there.
  sent.on('error', () => undefined)
  const [response] = (await once(sent, 'response')) as [IncomingMessage]
  return response
}

export async function envelopeOf(response: IncomingMessage): Promise<Envelope> {
  return JSON.parse(await text(response)) as Envelope
}

async function* eventsOf(response: IncomingMessage, hangUp: () => void): EventStream {
  const parsed: CroftEvent[] = []
  const parser = createParser({
    onEvent: ({ data }) => parsed.push(JSON.parse(data) as CroftEvent),
  })
  try {
    for await (const chunk of response.setEncoding('utf8')) {
      parser.feed(chunk as string)
      yield* parsed.splice(0)
    }
  } catch (error) {
    if (!isCutOff(error)) throw error
  } finally {
    hangUp()
  }
}

async function unlessCutOff<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  try {
    return await attempt
  } catch (error) {
    if (isCutOff(error)) return undefined
    throw error
  }
}

/** Nobody listens, the other side or we hung up, or what answers does not speak HTTP. */
function isCutOff(error: unknown): boolean {
  return /^(ECONN|EPIPE|ETIMEDOUT|ABORT_ERR|HPE_)/.test(systemCode(error) ?? '')
}
