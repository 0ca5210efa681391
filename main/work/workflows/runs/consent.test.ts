import { expect, onTestFinished, test, vi } from 'vitest'
import { outcome, startFamily } from '../../../../e2e/support/family.ts'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { say, shell, subflow, workflowsThrough } from '../../../../e2e/support/workflow-bench.ts'

async function start() {
  const house = await startHousehold()
  return { house, ada: workflowsThrough(house.call), fern: workflowsThrough(house.as('Fern')) }
}

test("one yes covers all of an agent's work in a run, and holds for that very text", async () => {
  const { house, ada, fern } = await start()
  const check = { type: 'exec', config: { command: ['test', 'checked'] } }
  await fern.publish('inner', [say('hi', 'first text')])
  await fern.publish('outer', [subflow('sub', 'inner')], [{ text: 'Works', checks: [check] }])

  const waiting = await fern.run('outer')
  expect(waiting.state).toBe('waiting')
  const [item, ...others] = await house.inbox()
  expect(others).toEqual([])
  expect(item).toMatchObject({ id: waiting.inboxId, kind: 'approval', runId: waiting.runId })
  expect(item.command).toMatch(/"outer", v1.*first text.*checked/s)

  await fern.publish('inner', [say('hi', 'second text')])
  await house.restart()
  await ada.answer(waiting, 'allow')
  const again = await ada.wait(waiting)
  expect(again.state).toBe('waiting')
  expect(await house.inbox()).toMatchObject([
    { command: expect.stringContaining('second text'), reason: expect.stringContaining('changed') },
  ])

  await ada.answer(again, 'allow')
  const done = await ada.wait(again)
  expect(done).toMatchObject({ state: 'done', output: { message: 'second text' } })
  expect(done.claims.subjects[0].claims).toMatchObject([{ status: 'supported' }])
  expect((await fern.run('outer')).state).toBe('done')
  expect(await house.inbox()).toEqual([])
})

test('a denial fails the run, and a cancelled run takes its question back', async () => {
  const { house, ada, fern } = await start()
  const denied = await fern.once([say('hi', 'hi')])
  await ada.answer(denied, 'deny')

  expect(await ada.wait(denied)).toMatchObject({ state: 'failed', error: { code: 'denied' } })
  expect((await ada.log(denied)).map(({ type }) => type)).toEqual(['run.start', 'run.end'])

  const lone = await house.as('Fern')('steps.run', { type: 'exec', config: { command: ['true'] } })
  expect(lone.state).toBe('waiting')
  expect((await house.call('runs.cancel', { runId: lone.runId })).state).toBe('cancelled')
  expect(await house.inbox()).toEqual([])

  await house.set({ approvals: 'workspace' })
  expect((await fern.run('once')).state).toBe('done')
  await house.set({ tools: { Bash: false } })
  expect(await outcome(fern.run('once'))).toBe('forbidden')
})

test('a subflow that resolves only as it runs is neither unasked nor past a seal', async () => {
  const { house, ada, fern } = await start()
  await ada.publish('any', [say('before', 'b'), subflow('sub', '{{ input.name }}')])
  await ada.publish('eval/grader', [say('key', 'the answer')])
  await fern.publish('hers', [say('hi', 'hi')])

  const waiting = await ada.run('any', { name: 'hers' })
  expect(waiting.state).toBe('waiting')
  expect(await ada.paths(waiting, 'step.start')).not.toContain('sub/hi')
  await ada.answer(waiting, 'allow')
  expect((await ada.wait(waiting)).state).toBe('done')
  expect(await ada.paths(waiting, 'step.end')).toEqual(['before', 'sub/hi', 'sub'])

  expect(await outcome(fern.run('eval/grader'))).toBe('forbidden')
  expect((await fern.run('any', { name: 'eval/grader' })).error.code).toBe('forbidden')
  expect((await ada.run('any', { name: 'eval/grader' })).state).toBe('done')
  expect((await house.as('Fern')('runs.list')).runs).toHaveLength(1)
})

test("a child needs the rule for commands, and an adult's yes to their agent's work", async () => {
  const family = await startFamily()
  const [kim, pip] = [workflowsThrough(family.kim.call), workflowsThrough(family.kim.as('Pip'))]
  await kim.publish('own', [say('hi', 'hi')])
  expect(await outcome(kim.run('own'))).toBe('forbidden')

  await family.setRules({ tools: { Bash: true } })
  expect((await kim.run('own')).state).toBe('done')
  const waiting = await pip.once([say('hi', 'hi')])
  expect(await outcome(kim.answer(waiting, 'allow'))).toBe('forbidden')

  await workflowsThrough(family.call).answer(waiting, 'allow')
  expect((await kim.wait(waiting)).state).toBe('done')
})

test('with no wall, every run that starts a process asks once', async () => {
  vi.stubEnv('CROFT_BWRAP', '/bin/false')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { house, ada } = await start()
  expect((await ada.once([say('quiet', 'hi')])).state).toBe('done')

  const waiting = await ada.once([shell('one', 'true'), shell('two', 'printf hi')])
  expect(await house.inbox()).toMatchObject([{ reason: expect.stringContaining('no wall') }])
  await ada.answer(waiting, 'allow')

  expect(await ada.wait(waiting)).toMatchObject({ state: 'done', output: { stdout: 'hi' } })
  expect((await ada.run('once')).state).toBe('waiting')
})
