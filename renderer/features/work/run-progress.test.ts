import { expect, test } from 'vitest'
import type { RunEvent } from '../../../main/contract/index.ts'
import { noProgress, outlineInLog, stateAt, stemOf, withEvents } from './run-progress.ts'

const logOf = (...lines: string[]) =>
  lines.map((line, index) => {
    const [type, path = '', stepType] = line.split(' ')
    return { number: index + 1, at: '2026-01-01T00:00:00.000Z', type, path, stepType } as RunEvent
  })

const log = logOf(
  'run.start',
  'step.skipped first',
  'step.start each',
  'step.start each[0]/say',
  'step.error each[0]/say',
  'step.start each[1]/inner',
  'step.start each[1]/inner[0]/say',
  'step.retry each[1]/inner[0]/say',
  'step.end each[1]/inner[0]/say',
)

test('a log says the same however it is cut into pages, and an earlier reading stays as it was', () => {
  for (let cut = 0; cut <= log.length; cut++) {
    const earlier = withEvents(noProgress, log.slice(0, cut))

    expect(withEvents(earlier, log.slice(cut))).toEqual(withEvents(noProgress, log))
    expect(earlier).toEqual(withEvents(noProgress, log.slice(0, cut)))
  }
})

test('each step has its own state, and rounds are counted at every depth', () => {
  const progress = withEvents(noProgress, log)
  const paths = ['first', 'each', 'each[0]/say', 'each[1]/inner[0]/say', 'last']

  expect(paths.map((path) => stateAt(progress, path, true))).toEqual([
    'skipped',
    'running',
    'failed',
    'done',
    'unreached',
  ])
  expect(stemOf(progress, 'each[1]/inner[0]/say')).toBe('each[1]/inner[0]/say[try2]')
  expect(Object.fromEntries(progress.rounds)).toEqual({
    each: { begun: 2, failed: new Set([0]) },
    'each[1]/inner': { begun: 1, failed: new Set() },
  })
})

test('a step that never ended is not drawn as running once its run is over', () => {
  expect(stateAt(withEvents(noProgress, log), 'each', false)).toBe('stopped')
})

test('without a workflow the log names the steps, a custom one with a prefix too', () => {
  const progress = withEvents(
    noProgress,
    logOf('step.start eval/tone eval/tone', 'step.start sub subflow', 'step.start sub/say log'),
  )

  expect(outlineInLog(progress, '').map(({ id }) => id)).toEqual(['eval/tone', 'sub'])
  expect(outlineInLog(progress, 'sub/').map(({ id }) => id)).toEqual(['say'])
})
