import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import { onTestFinished } from 'vitest'

type VectorOf = (text: string) => number[]
type Row = { index: number; embedding: unknown[] }
/** Gives the body to send in place of the right one, or an HTTP status and a body. It may wait. */
type Meddling = (data: Row[], input: string[]) => unknown

/** Texts are alike as far as they share words. The words of one group count as the same word. */
export function byWords(groups: string[][] = [], dimensions = 256): VectorOf {
  return (text) => {
    const vector = Array.from({ length: dimensions }, () => 0.001)
    for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) {
      vector[crc32(groups.find((group) => group.includes(word))?.[0] ?? word) % dimensions] += 1
    }
    return vector
  }
}

/** An OpenAI-compatible `/v1/embeddings` on loopback. */
export async function startScriptedEmbedder(vectorOf: VectorOf = byWords()) {
  const requests: { model: string; input: string[]; authorization?: string }[] = []
  let meddling: Meddling | undefined

  const server = createServer(async (request, response) => {
    if (request.url !== '/v1/embeddings') return response.writeHead(404).end()
    const { model, input } = (await json(request)) as { model: string; input: string[] }
    requests.push({ model, input, authorization: request.headers.authorization })

    const data = input.map((text, index) => ({ index, embedding: vectorOf(text) }))
    const reply = (await meddling?.(data, input)) ?? { data }
    const [status, body] = Array.isArray(reply) ? reply : [200, reply]
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    /** Every text that it has been sent. */
    texts: () => requests.flatMap(({ input }) => input),
    /** Lasts until the next call. With nothing, it answers rightly again. */
    meddle: (next?: Meddling) => void (meddling = next),
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}

/** Makes a new scripted server the embedder of a household's owner, or of a person who was added. */
export async function useScriptedEmbedder(person, vectorOf?: VectorOf, settings = {}) {
  const embedder = await startScriptedEmbedder(vectorOf)
  onTestFinished(embedder.close)
  const choice = { baseUrl: embedder.baseUrl, model: 'scripted', ...settings }
  await person.call('encoders.useServer', choice)
  embedder.requests.length = 0
  return embedder
}
