import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  checkMeans,
  driftScale,
  gatePolicy,
  governedKind,
  validatorName,
  verdicts,
} from '../../../contract/index.ts'
import { driftAfter, replayDrift } from './drift.ts'
import { severest, verdictOn } from './verdict.ts'

const seeded = { seed: 8, numRuns: 1000 }
const oneOf = (options) => fc.constantFrom(...options)
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 })
const few = (arbitrary) => fc.array(arbitrary, { maxLength: 2 })

const anyFinding = fc.record({
  validator: oneOf(validatorName.options),
  by: oneOf(checkMeans.options),
  mend: maybe(fc.constant('')),
  asks: maybe(oneOf(verdicts.slice(1))),
})
const anyExamination = fc.record({
  findings: few(anyFinding),
  doubts: few(anyFinding),
  notRun: few(
    fc.record({
      validator: oneOf(validatorName.options),
      means: oneOf(checkMeans.options),
      why: oneOf(['absent', 'failed', 'undecided']),
    }),
  ),
})
const anyCircumstances = fc.record({
  policy: oneOf(gatePolicy.options),
  kind: oneOf(governedKind.options),
  onlyReads: fc.boolean(),
  tried: fc.record({ repair: fc.boolean(), reground: fc.boolean(), unmendable: fc.boolean() }),
  drift: maybe(fc.nat(200)),
})
const rank = (verdict) => verdicts.indexOf(verdict)

test('the severest wins, and neither more drift nor a stricter policy ever softens a verdict', () => {
  fc.assert(
    fc.property(anyExamination, anyExamination, anyCircumstances, (one, other, now) => {
      const verdict = verdictOn(one, now)
      const both = Object.fromEntries(
        Object.keys(one).map((key) => [key, [...other[key], ...one[key]]]),
      )
      expect(verdictOn(both, now)).toBe(severest([verdict, verdictOn(other, now)]))

      const byPolicy = gatePolicy.options.map((policy) => rank(verdictOn(one, { ...now, policy })))
      const byDrift = [0, 60, 120].map((drift) => rank(verdictOn(one, { ...now, drift })))
      expect([byPolicy, byDrift]).toEqual([byPolicy.toSorted(), byDrift.toSorted()])
    }),
    seeded,
  )
})

test('a verdict can always be carried out, and only what was checked and clean passes', () => {
  const reached = new Set()
  fc.assert(
    fc.property(anyExamination, anyCircumstances, (found, now) => {
      const verdict = verdictOn(found, now)
      reached.add(verdict)
      const silent = found.notRun.filter(({ why }) => why !== 'absent')

      expect(verdict === 'pass').toBe(
        found.findings.length + found.doubts.length + silent.length === 0,
      )
      expect(now.tried[verdict]).not.toBe(true)
      if (now.tried.unmendable) expect(verdict).not.toBe('repair')
      if (now.drift === undefined) expect(['reground', 'abandon']).not.toContain(verdict)
    }),
    seeded,
  )
  expect(reached).toEqual(new Set(verdicts))
})

const fact = { validator: 'memory', by: 'deterministic' }
const rule = { validator: 'invariant', by: 'deterministic' }
const unsourced = { validator: 'grounding', by: 'deterministic' }
const failed = { validator: 'memory', means: 'local_model', why: 'failed' }

test.each([
  ['repair', { findings: [fact] }, {}],
  ['reground', { findings: [fact] }, { tried: { repair: true } }],
  ['escalate', { findings: [fact] }, { tried: { repair: true }, drift: undefined }],
  ['escalate', { findings: [fact] }, { tried: { reground: true } }],
  ['reground', { findings: [fact] }, { drift: 60 }],
  ['abandon', { findings: [fact] }, { drift: 120 }],
  ['warn', { findings: [unsourced], doubts: [fact] }, { drift: 500 }],
  ['repair', { findings: [unsourced] }, { policy: 'strict' }],
  ['repair', { findings: [{ ...fact, mend: '' }] }, { kind: 'note' }],
  ['escalate', { findings: [{ ...fact, mend: '' }, fact] }, { kind: 'note' }],
  ['warn', { findings: [fact] }, { policy: 'relaxed', kind: 'note' }],
  ['escalate', { findings: [rule] }, { policy: 'relaxed', kind: 'tool' }],
  ['warn', { findings: [{ ...rule, asks: 'warn' }] }, { policy: 'strict' }],
  ['reground', { findings: [{ ...rule, asks: 'reground' }] }, { kind: 'tool' }],
  ['escalate', { findings: [{ ...rule, asks: 'abandon' }] }, { drift: undefined }],
  ['warn', { notRun: [failed] }, {}],
  ['escalate', { notRun: [failed] }, { kind: 'note' }],
  ['warn', { notRun: [failed] }, { kind: 'tool', onlyReads: true }],
  ['pass', { notRun: [{ ...failed, why: 'absent' }] }, { kind: 'note', policy: 'strict' }],
])('%s for %j, given %j', (verdict, found, now) => {
  const usual = { policy: 'standard', kind: 'reply', onlyReads: false, tried: {}, drift: 0 }
  const nothing = { findings: [], doubts: [], notRun: [] }
  expect(verdictOn({ ...nothing, ...found }, { ...usual, ...now })).toBe(verdict)
})

test('drift comes to rest, and neither warnings nor one stubborn reply end a conversation', () => {
  const step = (...marks) => ({ marks, regrounded: false })
  const times = (count, each) => Array.from({ length: count }, () => each)
  const worst = step('fault', 'fault', 'fault')

  expect(replayDrift([step('fault'), step(), step('doubt')])).toBe(27.3)
  expect(replayDrift([...times(100, worst), ...times(100, step())])).toBe(0)
  expect(replayDrift(times(3, worst))).toBeLessThan(driftScale.abandon)
  const warned = times(200, step('warning', 'warning', 'doubt'))
  expect(replayDrift([...warned, worst])).toBeLessThan(driftScale.abandon)
  expect(driftAfter(80, { marks: [], regrounded: true })).toBe(40)
  expect(driftAfter(80, { marks: ['fault'], regrounded: true })).toBe(102)
})
