import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** A model's one tool call. `tool` is matched against the end of the names that the client offers. */
interface Step {
  tool: string
  input: unknown
}

const lastWords = 'That is all.'

/** Each dialect finds the offered tools and the results so far, and words a reply as events. */
const anthropic = {
  path: /^\/v1\/messages(\?|$)/,
  tools: (body) => body.tools ?? [],
  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => content),
  reply(call, id) {
    const usage = { input_tokens: 1, output_tokens: 1 }
    const [block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: lastWords },
        ]
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted' }
    return [
      { type: 'message_start', message: { ...message, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]
  },
}

const responses = {
  path: /^\/v1\/responses/,
  tools: (body) =>
    (body.tools ?? []).flatMap(
      (tool) => tool.tools?.map((each) => ({ ...each, namespace: tool.name })) ?? tool,
    ),
  results: (body) =>
    body.input.filter(({ type }) => type?.endsWith('_call_output')).map(({ output }) => output),
  reply(call, id) {
    const item = call
      ? {
          type: 'function_call',
          call_id: `call_${id}`,
          name: call.name,
          namespace: call.namespace,
          arguments: JSON.stringify(call.input),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: lastWords }] }
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${id}` } },
    ]
  },
}

const google = {
  path: /:streamGenerateContent/,
  tools: (body) => (body.tools ?? []).flatMap((group) => group.functionDeclarations ?? []),
  results: (body) =>
    body.contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse ?? []),
  reply(call) {
    const part = call
      ? { functionCall: { name: call.name, args: call.input } }
      : { text: lastWords }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]
  },
}

/** A model server on loopback that speaks all three clients' dialects, and takes these steps. */
export async function startModelForClients(steps: Step[]) {
  const requests: string[] = []
  let results: string[] = []

  function eventsFor(dialect, body) {
    const offered = dialect.tools(body)
    // A client also asks for titles and the like, with no tools.
    if (offered.length === 0) return dialect.reply(undefined, requests.length)

    results = dialect.results(body).map((result) => JSON.stringify(result))
    const step = steps[results.length]
    const tool = step && offered.find(({ name }) => name?.endsWith(step.tool))
    return dialect.reply(tool && { ...tool, input: step.input }, requests.length)
  }

  const server = createServer(async (request, response) => {
    const body = await text(request)
    requests.push(body)
    const dialect = [anthropic, responses, google].find(({ path }) => path.test(request.url))
    if (!dialect) return void response.writeHead(404).end()

    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    for (const event of eventsFor(dialect, JSON.parse(body))) {
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      )
    }
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())

  const host = `127.0.0.1:${server.address().port}`
  return {
    host,
    url: `http://${host}`,
    /** The body of every request, whatever its path. */
    requests,
    /** What the client told the model of each step. */
    results: () => results,
  }
}
