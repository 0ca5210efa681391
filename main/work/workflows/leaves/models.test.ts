import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { lastStepOf, publishSteps, runStep } from '../../../../e2e/support/steps.ts'

const priced = { provider: { price: { input: 1000, output: 1000 } } }
const toolsIn = ({ body }) => (body.tools ?? []).map((tool) => tool.function.name)
const calling = (name, input) => ({ calls: [{ name, input }] })

test("a person's own question is priced, counted in their usage and held to their cap", async () => {
  const { call, model } = await startHousehold(priced)
  model.script('Here:\n```json\n{"fine": true}\n```', 'No.')
  const ask = async () =>
    lastStepOf(call, await runStep(call, 'llm', { prompt: 'Fine?', json: true }))

  const { output, cost } = await ask()
  expect(output.object).toEqual({ fine: true })
  expect(cost).toBeGreaterThan(0)
  expect((await call('usage.report')).total).toMatchObject({ requests: 1, cost })
  expect(await ask()).toMatchObject({
    output: { text: 'No.' },
    error: { code: 'provider_bad_reply' },
  })

  await call('budgets.set', { dailyTokens: 1 })
  expect((await ask()).error.code).toBe('budget_exceeded')
  expect(model.requests).toHaveLength(2)
})

test("an agent's question keeps to its route, where a person may name any model", async () => {
  const { call, as, set, model, addModel } = await startHousehold()
  const spare = await addModel('Spare')
  spare.always('From the spare.')
  await set({ approvals: 'workspace' })
  const named = { prompt: 'Hello', model: 'spare' }

  expect((await runStep(call, 'llm', named)).output.text).toBe('From the spare.')
  expect((await runStep(as('Fern'), 'llm', named)).error.code).toBe('no_model')

  await set({ fallbacks: [spare.id] })
  model.always({ status: 401 })
  expect((await runStep(as('Fern'), 'llm', { prompt: 'Hello' })).output.text).toBe(
    'From the spare.',
  )
  expect((await call('usage.report')).agents).toMatchObject([{ agent: 'Fern', requests: 1 }])
})

test('an agent step has only the tools that it grants, and a sealed grader never for an agent', async () => {
  const { call, as, set, model } = await startHousehold(priced)
  await set({ approvals: 'workspace' })
  await call('agents.create', { name: 'Moss' })
  for (const name of ['echo', 'eval/echo'])
    await call('steps.publish', { name, source: '#!/bin/sh\ncat' })
  const ask = (config, who = call) =>
    runStep(who, 'agent', { agent: 'Fern', prompt: 'Go', ...config })
  model.always('{"done": true}')

  const plain = await ask({})
  expect(plain.output).toMatchObject({ object: { done: true } })
  expect((await lastStepOf(call, plain)).cost).toBeGreaterThan(0)
  expect(toolsIn(model.requests[0])).toContain('Bash')
  expect(toolsIn(model.requests[0]).filter((name) => /workflows|claims/.test(name))).toEqual([])

  model.script(calling('echo', { said: '{{ run.id }}' }), calling('Bash', { command: 'true' }))
  const { output } = await ask({ tools: ['Re*', '*echo'] })
  expect(toolsIn(model.requests[1])).toEqual(['Read', 'echo', expect.stringMatching(/^eval_echo/)])
  const { messages } = await call('conversations.read', { id: output.conversationId })
  expect(
    messages.filter(({ role }) => role === 'tool').map(({ blocks }) => blocks[0]),
  ).toMatchObject([
    { text: '{"said":"{{ run.id }}"}' },
    { text: expect.stringContaining('no tool named "Bash"') },
  ])

  await publishSteps(call, 'any', {
    type: 'agent',
    config: { prompt: 'Go', tools: ['{{ input.glob }}'] },
  })
  await as('Fern')('workflows.run', { name: 'any', input: { glob: '*echo' }, wait: true })
  expect(toolsIn(model.requests.at(-1))).toEqual(['echo'])
  expect((await ask({ agent: 'Moss' }, as('Fern'))).error.code).toBe('not_found')
})

test('an agent step waits through an approval, and a cancel stops its turn', async () => {
  const { call, model, inbox, nextEvent, fern } = await startHousehold()
  async function untilAsked(path) {
    model.script(calling('Write', { file_path: path, content: 'x' }))
    const asked = nextEvent('inbox.changed')
    const { runId } = await call('steps.run', { type: 'agent', config: { prompt: 'Write' } })
    await asked
    return runId
  }
  model.always('Written.')

  const runId = await untilAsked('one')
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
  expect((await call('runs.read', { runId, wait: true })).output.text).toBe('Written.')

  expect((await call('runs.cancel', { runId: await untilAsked('two') })).state).toBe('cancelled')
  expect(await inbox()).toEqual([])
  expect(['one', 'two'].map((name) => existsSync(join(fern.workspace, name)))).toEqual([
    true,
    false,
  ])
})
