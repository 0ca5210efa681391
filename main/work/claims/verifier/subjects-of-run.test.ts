import { expect, test } from 'vitest'
import { observationOf } from './observations.ts'
import { subjectsOfRun } from './subjects-of-run.ts'

const version = { hash: 'abc', number: 1 }
const run = { runId: 'run', number: 1, personId: 'ada', kind: 'workflow', name: 'top' }
const failure = (code = 'step_failed') => ({ error: { code, message: 'No.' } })

const begins = { type: 'run.start', path: '', version, input: 'in' }
const ends = (more = {}) => ({ type: 'run.end', path: '', ...more })
const start = (path, stepType = 'fetch', more = {}) => ({
  type: 'step.start',
  path,
  stepType,
  version,
  ...more,
})
const done = (path, output = null) => ({ type: 'step.end', path, output })
const failed = (path, type = 'step.error') => ({ type, path, ...failure() })

const logOf = (events) =>
  events.map((event, number) => ({ number, at: new Date(number).toISOString(), ...event }))
const shown = (events, more = {}) =>
  subjectsOfRun({ ...run, ...more }, logOf(events)).map(
    ({ subject, path, error }) => `${subject.name} at "${path}"${error ? ' failed' : ''}`,
  )

test('a run shows its workflow, each subflow as its child, and each custom step of each item', () => {
  const log = [
    ...[begins, start('each', 'foreach')],
    ...[start('each[0]/get'), done('each[0]/get'), start('each[1]/get'), done('each[1]/get')],
    ...[done('each'), start('sub', 'subflow', { workflow: 'child' }), start('sub/say', 'exec')],
    ...[failed('sub/say'), failed('sub'), ends(failure())],
  ]

  expect(shown(log)).toEqual([
    'fetch at "each[0]/get"',
    'fetch at "each[1]/get"',
    'child at "sub" failed',
    'top at "" failed',
  ])
  expect(shown(log, { kind: 'step' })).not.toContain('top at "" failed')
  expect(shown(log, { kind: 'check' })).toEqual([])
})

test('a retried step counts by its last try, with what is inside it', () => {
  const sub = start('sub', 'subflow', { workflow: 'child' })
  const log = [
    ...[begins, start('submit'), done('submit')],
    ...[sub, start('sub/get'), failed('sub/get'), failed('sub', 'step.retry')],
    ...[sub, start('sub[try2]/get'), done('sub[try2]/get'), done('sub'), ends()],
  ]

  expect(shown(log)).toEqual([
    'fetch at "submit"',
    'fetch at "sub[try2]/get"',
    'child at "sub"',
    'top at ""',
  ])
})

test('a cancelled run shows only what finished, and one that never began shows nothing', () => {
  const cancelled = ends(failure('interrupted'))

  expect(shown([begins, start('a'), done('a'), start('b'), cancelled])).toEqual(['fetch at "a"'])
  expect(shown([begins, ends(failure('denied'))])).toEqual([])
  expect(shown([begins, ends(failure('not_found'))])).toEqual([])
})

test('a resumed run is read as of its last ending', () => {
  const first = [begins, start('a'), done('a'), start('b'), failed('b'), ends(failure())]
  const resumed = [...first, { type: 'run.resumed', path: '' }, start('b'), done('b')]
  const executions = subjectsOfRun(run, logOf([...resumed, ends()]))

  expect(shown(resumed)).toEqual(shown(first))
  expect(shown([...resumed, ends()])).toEqual(['fetch at "a"', 'fetch at "b"', 'top at ""'])
  expect(executions.map(({ earlierEndings }) => earlierEndings)).toEqual([0, 1, 1])
})

test('a version that the log lacks is never guessed', () => {
  const log = [begins, start('a', 'fetch', { version: undefined }), done('a'), ends({ output: 7 })]
  const [step, workflow] = subjectsOfRun(run, logOf(log)).map((each) =>
    observationOf(run, each, '/a'),
  )

  expect(step).toBeUndefined()
  expect(workflow.version).toEqual(version)
  expect(workflow.seen).toEqual({
    input: 'in',
    output: 7,
    error: null,
    state: 'done',
    artifacts: '/a',
  })
})
