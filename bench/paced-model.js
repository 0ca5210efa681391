import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { framed, openAiChunks } from '../e2e/support/scripted-chunks.ts'

const firstTokenMs = 400
const tokensPerSecond = 40

/** A model on loopback that takes as long as a real one. It keeps no requests. */
export async function startPacedModel(replyTo) {
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return void response.writeHead(404).end()
    const { opening, closing } = openAiChunks(replyTo(await json(request)))

    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const start = performance.now() + firstTokenMs
    for (const [index, chunk] of opening.entries()) {
      await setTimeout(Math.max(0, start + (index * 1000) / tokensPerSecond - performance.now()))
      response.write(framed([chunk]))
    }
    response.end(framed(closing))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}
