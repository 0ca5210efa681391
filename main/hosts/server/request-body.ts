import type { IncomingMessage } from 'node:http'
import { CroftError, limits } from '../../contract/index.ts'

/** How long a refused request may stay silent before it is answered unread. */
const silenceMs = 500

/** The JSON of a request on any transport. Nothing at all stands for `{}`. */
export function parseRequest(body: string | Uint8Array): unknown {
  if (Buffer.byteLength(body) > limits.requestBytes) throw tooLarge(limits.requestBytes)

  try {
    const text =
      typeof body === 'string' ? body : new TextDecoder('utf-8', { fatal: true }).decode(body)
    return text.trim() === '' ? {} : JSON.parse(text)
  } catch (cause) {
    // The parser's own message quotes the text, which may hold an API key.
    const where = / at position \d+/.exec(String(cause))?.[0] ?? ''
    const fault = cause instanceof SyntaxError ? `valid JSON${where}` : 'UTF-8'
    throw new CroftError('invalid_input', `The input is not ${fault}.`, {
      remedy: 'Send one JSON object, with its names and texts in double quotes.',
    })
  }
}

export async function readRequest(
  request: IncomingMessage,
  mostBytes: number = limits.requestBytes,
): Promise<unknown> {
  if (Number(request.headers['content-length']) > mostBytes) throw tooLarge(mostBytes)

  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk as Buffer)
    bytes += (chunk as Buffer).length
    if (bytes > mostBytes) throw tooLarge(mostBytes)
  }
  return parseRequest(Buffer.concat(chunks))
}

/** Many clients read nothing until they have sent everything, and would see only a broken pipe. */
export function discardRest(request: IncomingMessage): Promise<void> {
  if (request.complete || request.destroyed) return Promise.resolve()

  return new Promise((resolve) => {
    const silence = setTimeout(resolve, silenceMs).unref()
    request.on('data', () => silence.refresh())
    request.on('end', resolve).on('close', resolve).resume()
  })
}

function tooLarge(mostBytes: number): CroftError {
  const size = mostBytes < 2 ** 20 ? `${mostBytes / 2 ** 10} KB` : `${mostBytes / 2 ** 20} MB`
  return new CroftError('too_large', `The request is over ${size}.`, {
    remedy: 'Send it in smaller parts.',
  })
}
