import { once } from 'node:events'
import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'

export const say = (id, message, more = {}) => ({ id, type: 'log', config: { message }, ...more })

/** A shell line, which finds the run's artifacts folder in `$0`. */
export const shell = (id, line, more = {}) => ({
  id,
  type: 'exec',
  config: { command: ['sh', '-c', line, '{{ run.artifacts }}'] },
  ...more,
})

export const subflow = (id, workflow, config = {}, more = {}) => ({
  id,
  type: 'subflow',
  config: { workflow, ...config },
  ...more,
})

/** Publishes and runs workflows through one caller's `call`. JSON is YAML too. */
export function workflowsThrough(call) {
  const publish = (name, steps, claims?) =>
    call('workflows.publish', { yaml: JSON.stringify({ name, steps, claims }) })
  const run = (name, input = {}, more = {}) =>
    call('workflows.run', { name, input, wait: true, ...more })
  const log = async ({ runId }) => (await call('runs.log', { runId, limit: 1000 })).events

  return {
    publish,
    run,
    log,
    wait: ({ runId }) => call('runs.read', { runId, wait: true }),
    resume: ({ runId }) => call('runs.resume', { runId, wait: true }),
    answer: ({ inboxId }, answer) => call('inbox.answer', { id: inboxId, answer }),
    paths: async (result, type) =>
      (await log(result)).filter((event) => event.type === type).map(({ path }) => path),

    async once(steps, input = {}) {
      await publish('once', steps)
      return run('once', input)
    },

    async artifact({ runId }, path) {
      const { data } = await call('runs.artifact', { runId, path })
      return Buffer.from(data, 'base64').toString()
    },
  }
}

/** A server on loopback that lasts as long as the test. */
export async function serveForTest(handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}
