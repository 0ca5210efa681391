import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'
import { startScriptedModel } from './support/scripted-model.ts'

const child = `
name: child
steps: [{ id: say, type: log, config: { message: "{{ input }}" } }]
claims:
  - text: Is kind
    checks: [{ type: llm, config: { prompt: "Judge item {{ subject.input }}", json: true } }]
`
const parent = `
name: parent
steps:
  - id: each
    type: foreach
    config:
      items: [0, 1, 2, 3, 4]
      steps: [{ id: sub, type: subflow, config: { workflow: child, input: "{{ item }}" } }]
claims:
  - text: Reads well
    checks: [{ description: Does it? }]
`

test('SIGKILL in the middle of a verify pass doubles no evidence and loses none', async () => {
  const croft = createCroft()
  const model = await startScriptedModel()
  onTestFinished(() => Promise.all([croft.dispose(), model.close()]))
  const verdict = '{"supports": true, "content": "Kind enough"}'
  model.script(verdict, verdict, { chunks: [], ending: 'stall' })
  model.always(verdict)

  const first = await croft.serve()
  await first.call('home.setUp', { name: 'Ada' })
  const provider = { name: 'Judge', kind: 'openai-compatible', model: 'scripted' }
  await first.call('providers.add', { ...provider, baseUrl: model.baseUrl })
  for (const yaml of [child, parent]) await first.call('workflows.publish', { yaml })
  const { runId } = await first.call('workflows.run', { name: 'parent' })
  await model.received(3)
  await first.stop('SIGKILL')

  const { call } = await croft.serve()
  const { state, claims } = await call('runs.read', { runId, wait: true })
  expect([state, claims.state]).toEqual(['done', 'settled'])
  await call('evidence.gather', { runId })

  const [{ id }] = claims.subjects.find(({ name }) => name === 'child').claims
  const { evidence } = await call('claims.timeline', { kind: 'workflow', name: 'child', id })
  expect(evidence.map(({ path }) => path).sort()).toEqual(
    [0, 1, 2, 3, 4].map((item) => `each[${item}]/sub`),
  )
  const judged = model.requests.map(({ body }) => /Judge item (\d)/.exec(JSON.stringify(body))[1])
  expect(judged.join('')).toBe('012234')
  expect((await call('inbox.list')).items).toMatchObject([{ kind: 'todo' }])
})
