import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'
import { say, shell, workflowsThrough } from './support/workflow-bench.ts'

function start() {
  const croft = createCroft()
  onTestFinished(() => croft.dispose())
  return croft
}

const mark = (word) => `echo ${word} >> "$0/trail"`
const within = { timeout: 20_000 }

test('after SIGKILL nothing finished runs twice, nothing is lost, and nothing unknown reruns unasked', async () => {
  const croft = start()
  let served = await croft.serve()
  const call = (method, input?) => served.call(method, input)
  const flows = workflowsThrough(call)
  const detach = (name) => flows.run(name, {}, { wait: false })
  await call('home.setUp', { name: 'Ada' })

  // The first time it hangs, and the second time it ends.
  const hang = shell('hang', `${mark('hang')}; mkdir begun 2>&1 && exec sleep 60; true`)
  await flows.publish('cut', [
    shell('first', `${mark('first')}; printf kept`),
    hang,
    say('end', '{{ first.stdout }}'),
  ])
  await flows.publish('idle', [
    shell('first', mark('first')),
    { id: 'rest', type: 'wait', config: { seconds: 60 } },
  ])
  const [allowed, denied, cancelled] = [
    await detach('cut'),
    await detach('cut'),
    await detach('cut'),
  ]
  const resting = await detach('idle')
  for (const run of [allowed, denied, cancelled])
    await expect.poll(() => flows.artifact(run, 'trail'), within).toBe('first\nhang\n')
  await expect.poll(() => flows.paths(resting, 'step.start'), within).toContain('rest')

  expect((await call('runs.cancel', cancelled)).state).toBe('cancelled')
  await served.stop('SIGKILL')
  served = await croft.serve()

  const [toAllow, toDeny] = [await flows.wait(allowed), await flows.wait(denied)]
  expect([toAllow.state, toDeny.state]).toEqual(['interrupted', 'interrupted'])
  expect((await call('inbox.list')).items).toHaveLength(2)
  expect(await flows.artifact(allowed, 'trail')).toBe('first\nhang\n')

  await flows.answer(toAllow, 'allow')
  await flows.answer(toDeny, 'deny')
  expect(await flows.wait(allowed)).toMatchObject({ state: 'done', output: { message: 'kept' } })
  expect(await flows.artifact(allowed, 'trail')).toBe('first\nhang\nhang\n')
  expect(await flows.paths(allowed, 'step.end')).toEqual(['first', 'hang', 'end'])
  expect((await flows.wait(denied)).state).toBe('cancelled')
  expect((await flows.log(denied)).at(-1).type).toBe('run.end')
  expect((await flows.resume(cancelled)).state).toBe('done')

  expect((await call('runs.read', resting)).state).toBe('running')
  expect(await flows.paths(resting, 'run.resumed')).toHaveLength(1)
  expect(await flows.artifact(resting, 'trail')).toBe('first\n')
  expect((await call('runs.cancel', resting)).state).toBe('cancelled')

  await flows.publish('greet', [say('hi', 'hi {{ input.who }} {{ input.list.length }}')])
  const [done, failed] = await Promise.all([
    croft.run(['workflows', 'run', 'greet', 'who=Ada', 'list:=[1,2]']),
    croft.run(['workflows', 'run', 'greet', '{}']),
  ])
  expect(done).toMatchObject({ status: 0, stdout: expect.stringContaining('"hi Ada 2"') })
  expect(failed).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('The step "hi" failed'),
  })
})
