import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../../../e2e/support/household.ts'
import { systemClock } from '../../../base/clock.ts'
import { openFoundation } from '../../../base/foundation.ts'
import { homeAt } from '../../../base/home/index.ts'
import { sha256 } from '../../../base/ids.ts'
import { createClaimRows } from './claim-rows.ts'
import { createEvidenceReader } from './evidence-reader.ts'
import { createEvidenceWriter } from './evidence-writer.ts'
import { createSortableIds } from './sortable-ids.ts'
import { standingOf } from './status.ts'

const seeded = { seed: 6, numRuns: 400 }
const active = ['a', 'b']

const anItem = fc
  .record({
    checkId: fc.constantFrom('a', 'b', 'retired', null),
    agentId: fc.constantFrom(null, null, 'fern', 'moss'),
    occasion: fc.constantFrom('r1', 'r2', 'r3'),
    path: fc.constantFrom('', 'each[0]/say', 'each[1]/say'),
    versionHash: fc.constantFrom('v1', 'v1', 'v2'),
    at: fc.nat(4),
    order: fc.nat(1),
    supports: fc.constantFrom(true, true, true, false),
    basis: fc.constantFrom('observed', 'asserted'),
  })
  .map((item) => (isSaid(item) ? { ...item, basis: 'asserted' } : { ...item, agentId: null }))

const someEvidence = fc
  .array(anItem, { maxLength: 30, size: 'max' })
  .map((items) => items.map((item, number) => ({ ...item, number })))

/** The check "b" is external. */
function isSaid({ checkId }) {
  return checkId === null || checkId === 'b'
}

const rank = ({ at, order, number }) => at * 1e6 + order * 1e3 + number
const newest = (items) => items.toSorted((one, other) => rank(other) - rank(one))[0]

/** The rule as the manual words it, asking of each item in turn whether it is in a measurement. */
function naive(evidence, version) {
  const counting = evidence.filter(({ checkId }) => checkId !== 'retired')
  const current = counting.filter(({ versionHash }) => versionHash === version)
  const measured = current.filter((item) => {
    const stream = current.filter(({ checkId }) => checkId === item.checkId)
    const own = newest(stream.filter(({ agentId }) => agentId === item.agentId))
    const rival = newest(
      stream.filter(({ agentId }) => agentId === null || agentId === item.agentId),
    )
    return own.occasion === item.occasion && rival.occasion === item.occasion
  })

  const isRefuted = measured.some(({ supports }) => !supports)
  const deciding = measured.filter(({ supports }) => supports !== isRefuted)
  const otherwise = counting.length > 0 ? 'stale' : 'unknown'
  return {
    status: isRefuted ? 'refuted' : measured.length > 0 ? 'supported' : otherwise,
    assertedOnly: deciding.length > 0 && !deciding.some(({ basis }) => basis === 'observed'),
    unverified: !active.every((id) => current.some(({ checkId }) => checkId === id)),
    latest: newest(deciding.length > 0 ? deciding : counting),
  }
}

function standing(...items) {
  const usual = { checkId: 'a', agentId: null, versionHash: 'v1', basis: 'observed', order: 0 }
  const evidence = items.map((item, at) => ({
    ...usual,
    at,
    number: at,
    occasion: `r${at}`,
    ...item,
  }))
  return standingOf(evidence, ['a'], 'v1')
}

const [yes, no] = [{ supports: true }, { supports: false }]
const said = { checkId: null, basis: 'asserted' }

test.each([
  ['no evidence', [], 'unknown'],
  ['evidence about another version', [{ ...no, versionHash: 'v2' }], 'stale'],
  ['a pass after a failure', [no, yes], 'supported'],
  ['a failure after a pass', [yes, no], 'refuted'],
  ['a pass after a failure in the same run', [no, { ...yes, occasion: 'r0' }], 'refuted'],
  ['an older run that was checked later', [no, { ...yes, at: -1 }], 'refuted'],
  ['a version that came back', [yes, { ...no, versionHash: 'v2' }], 'supported'],
  ['only a retired check', [{ ...no, checkId: 'retired' }], 'unknown'],
  ['a kind word after a failed check', [no, { ...yes, ...said }], 'refuted'],
  [
    "an agent's word against a person's",
    [
      { ...no, ...said },
      { ...yes, ...said, agentId: 'fern' },
    ],
    'refuted',
  ],
  [
    "a person's word against an agent's",
    [
      { ...no, ...said, agentId: 'fern' },
      { ...yes, ...said },
    ],
    'supported',
  ],
])('with %s', (_name, items, status) => {
  expect(standing(...items).status).toBe(status)
})

test('a status is asserted only where evidence decides it and none of that was observed', () => {
  expect(standing()).toMatchObject({ assertedOnly: false, unverified: true })
  expect(standing({ ...yes, ...said, versionHash: 'v2' }).assertedOnly).toBe(false)
  expect(standing({ ...yes, ...said })).toMatchObject({ assertedOnly: true, unverified: true })
  expect(standing(yes, { ...yes, ...said })).toMatchObject({
    assertedOnly: false,
    unverified: false,
  })
  expect(standing(yes, { ...no, ...said }).assertedOnly).toBe(true)
})

test('the rule agrees with a naive reading, in whatever order the evidence comes', () => {
  const agrees = fc.property(someEvidence, (evidence) => {
    expect(standingOf(evidence, active, 'v1')).toEqual(naive(evidence, 'v1'))
    expect(standingOf(evidence.toReversed(), active, 'v2')).toEqual(naive(evidence, 'v2'))
  })
  fc.assert(agrees, seeded)
})

test('a new version is stale or unknown, and evidence about others never moves a verdict', () => {
  const holds = fc.property(someEvidence, (evidence) => {
    expect(standingOf(evidence, active, 'v3').status).toMatch(/stale|unknown/)

    const current = evidence.filter(({ versionHash }) => versionHash === 'v1')
    const alone = standingOf(current, active, 'v1')
    if (alone.status !== 'unknown') expect(standingOf(evidence, active, 'v1')).toEqual(alone)
  })
  fc.assert(holds, seeded)
})

test("nothing that an agent says clears another's refutation, or passes for observed", () => {
  const holds = fc.property(someEvidence, (evidence) => {
    const others = evidence.filter(({ agentId }) => agentId !== 'fern')
    const [before, after] = [standingOf(others, active, 'v1'), standingOf(evidence, active, 'v1')]

    if (before.status === 'refuted') expect(after.status).toBe('refuted')
    if (before.status !== after.status) expect(after.assertedOnly).toBe(after.status !== 'stale')
  })
  fc.assert(holds, seeded)
})

/** A real store with a person and two agents, and a way to make claims and write evidence in it. */
function openLedger() {
  const foundation = openFoundation(homeAt(scratchFolder()), systemClock)
  const { store } = foundation
  onTestFinished(() => store.close())
  store.exec(`
    INSERT INTO people (id, name, role, created_at) VALUES ('ada', 'Ada', 'owner', '');
    INSERT INTO agents (id, person_id, name, folded_name, voice_path, approvals, cadences, tools_off, created_at)
    SELECT value, 'ada', value, value, '', 'ask', 0, '[]', '' FROM json_each('["fern", "moss"]')`)

  const rows = createClaimRows(foundation)
  const writer = createEvidenceWriter(store, { now() {}, soon() {} })
  const caller = { person: { id: 'ada' } }
  const subject = { kind: 'workflow', name: 'greet' }

  function addClaim() {
    const id = rows.addClaim(caller, subject, 'It works', [{}, {}, {}])
    const { line } = rows.claim(id)
    const [a, b, retired] = rows.checksOf(line).map((check) => check.id)
    rows.end('checks', caller, retired)
    return { id, line, checks: { a, b, retired } }
  }

  function write({ id, checks }, item, on = subject) {
    const version = { hash: item.versionHash, number: 1 }
    const about = { ...item, personId: 'ada', subject: on, version, runId: null, replayed: false }
    const checkId = checks[item.checkId] ?? null
    const content = item.content ?? String(item.number)

    if (isSaid(item)) writer.said({ ...item, claimId: id, checkId, content }, about)
    else writer.found(id, checkId, about, { ...item, content, instrument: '' })
  }

  return { store, subject, addClaim, write, reader: createEvidenceReader(store) }
}

test('the few rows that the reader fetches give what the naive reading gives from all', () => {
  const { store, subject, addClaim, write, reader } = openLedger()
  const place = ({ checkId, agentId, occasion, path }) => [checkId, agentId, occasion, path].join()

  const agrees = fc.property(someEvidence, (evidence) => {
    const claim = addClaim()
    for (const item of evidence) write(claim, item)
    const kept = evidence.filter(
      (item) => !isSaid(item) || evidence.findLast((it) => place(it) === place(item)) === item,
    )

    for (const version of ['v1', 'v2', 'v3']) {
      const telling = reader.telling(claim.id, subject, version)
      const found = standingOf(telling, [claim.checks.a, claim.checks.b], version)
      const expected = naive(kept, version)
      expect({ ...found, latest: found.latest?.content }).toEqual({
        ...expected,
        latest: expected.latest?.number.toString(),
      })
    }

    const paged = []
    let cursor
    do {
      const page = reader.timeline(claim.line, subject, { limit: 7, cursor })
      paged.push(...page.evidence.map(({ content, counts }) => [Number(content), counts]))
      cursor = page.next
    } while (cursor)
    expect(paged).toEqual(
      evidence
        .toSorted((one, other) => rank(other) - rank(one))
        .map((item) => [item.number, kept.includes(item) && item.checkId !== 'retired']),
    )
  })
  store.transaction(() => fc.assert(agrees, { ...seeded, numRuns: 150 }))
})

test('reading a status never scans or sorts the evidence', () => {
  const { store, subject, addClaim, write } = openLedger()
  const claim = addClaim()
  write(claim, { ...fc.sample(anItem, seeded)[0], checkId: 'a', agentId: null, versionHash: 'v1' })

  const plans = new Set()
  const all = (sql, ...values) => {
    for (const { detail } of store.all(`EXPLAIN QUERY PLAN ${sql}`, ...values)) plans.add(detail)
    return store.all(sql, ...values)
  }
  const reader = createEvidenceReader({ all })
  for (const version of ['v1', 'v2']) reader.telling(claim.id, subject, version)
  reader.timeline(claim.line, subject, { limit: 1 })

  expect([...plans].join()).toContain('evidence_by_verdict')
  expect([...plans].filter((plan) => !plan.startsWith('SEARCH'))).toEqual([])
})

test('an id comes from the check, run and path, and a second subject loses nothing to it', () => {
  const { subject, addClaim, write, reader } = openLedger()
  const [claim, step] = [addClaim(), { kind: 'step', name: 'shout' }]
  const item = {
    ...yes,
    checkId: 'a',
    occasion: 'r1',
    path: 'say',
    versionHash: 'v1',
    at: 0,
    order: 0,
    basis: 'observed',
  }
  write(claim, { ...item, content: '🌿'.repeat(400) })
  write(claim, { ...item, content: 'Loud.' }, step)

  const [first, second] = [subject, step].map(
    (on) => reader.timeline(claim.line, on, { limit: 1 }).evidence[0],
  )
  expect(first.id).toBe(sha256(`${claim.checks.a}|r1|say`).slice(0, 32))
  expect(first.content).toBe(`${'🌿'.repeat(249)}…`)
  expect(second.content).toBe('Loud.')
  expect(second.id).not.toBe(first.id)
})

test('ids sort as they were made, even when the clock stands or goes back', () => {
  const times = [5, 5, 5, 3, 36, 1_800_000_000_000]
  const newId = createSortableIds({ now: () => new Date(times.shift()) })
  const ids = [...times].map(() => newId())

  expect(ids.toSorted()).toEqual(ids)
  expect(ids.join('')).toMatch(/^[0-9a-z]+$/)
})
