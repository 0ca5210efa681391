import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder, startHousehold } from '../../../../e2e/support/household.ts'
import { systemClock } from '../../../base/clock.ts'
import { openFoundation } from '../../../base/foundation.ts'
import { homeAt } from '../../../base/home/index.ts'
import { appendEntry, headOf } from './appending.ts'
import { verifyChain } from './verifying.ts'

const tamperings = [
  'DELETE FROM audit_chain WHERE number = ?',
  'DELETE FROM audit_chain WHERE number >= ?',
  'DELETE FROM audit_entries WHERE number = ?',
  'UPDATE audit_entries SET words = NULL WHERE number = ?',
  ...['owner', 'seal', 'hash'].map(
    (column) => `UPDATE audit_chain SET ${column} = 'x' WHERE number = ?`,
  ),
  ...['agent_id', 'conversation_id', 'at', 'type', 'about', 'kind', 'verdict', 'drift']
    .concat('facts', 'words_hash', 'words')
    .map((column) => `UPDATE audit_entries SET ${column} = 7 WHERE number = ?`),
]

const dropTriggers = (all, exec) => {
  const sql = "SELECT name FROM sqlite_schema WHERE type = 'trigger' AND name LIKE 'audit%'"
  for (const { name } of all(sql)) exec(`DROP TRIGGER ${name}`)
}

test('whatever is changed or removed, the first broken entry is named', async () => {
  const needs = openFoundation(homeAt(scratchFolder()), systemClock)
  const { store } = needs
  onTestFinished(() => store.close())
  store.run("INSERT INTO people (id, role, created_at) VALUES ('ada', 'adult', '')")
  const summaries = fc.sample(fc.string({ unit: 'binary' }), { seed: 8, numRuns: 230 })
  store.transaction(() => {
    for (const [at, summary] of summaries.entries()) {
      const entry = { type: 'ruling', personId: 'ada', verdict: 'pass', drift: at / 100 + 8 }
      appendEntry(needs, { ...entry, facts: {}, words: { summary } })
    }
  })
  const head = headOf(needs)
  expect(await verifyChain(store, head)).toEqual({ entries: 230, broken: null })

  // Erasing words is the one change that the database itself lets by.
  for (const sql of tamperings.filter((each) => !each.includes('NULL')))
    expect(() => store.run(sql, 1), sql).toThrow('append-only')

  dropTriggers(
    (sql) => store.all(sql),
    (sql) => store.exec(sql),
  )
  for (const [seed, sql] of tamperings.entries()) {
    for (const number of [
      230,
      ...fc.sample(fc.integer({ min: 1, max: 229 }), { seed, numRuns: 2 }),
    ]) {
      store.exec('BEGIN')
      store.run(sql, number)
      expect((await verifyChain(store, head)).broken?.id, sql).toBe(String(number))
      store.exec('ROLLBACK')
    }
  }
})

test('erasing takes the words and leaves the chain whole, and the doctor sees a cut tail', async () => {
  const { call, model, home, talkTo, addPerson, restart } = await startHousehold()
  const logged = async (filter?) => (await call('audit.list', filter)).entries
  const doctor = async () =>
    (await call('home.check')).checks.find(({ subject }) => subject === 'Audit log')

  const ben = await addPerson('Ben')
  await ben.call('agents.create', { name: 'Moss' })
  await ben.call('facts.add', { agent: 'Moss', text: 'The boat costs 40 euros.' })
  const { id: factId } = await call('facts.add', {
    agent: 'Fern',
    text: 'The zq7canary safe holds 3 keys.',
  })
  await call('facts.add', { agent: 'Fern', text: 'The rent is 900 euros.' })

  const { id } = await ben.call('conversations.create', { agent: 'Moss' })
  model.script('The boat costs 50 euros. See zq8canary.', 'Sorry.')
  await ben.call('conversations.send', { id, text: 'How much?', wait: true })
  const [deleted, kept] = [await talkTo(), await talkTo()]
  model.script(
    'The rent is 950 euros. See zq9canary.',
    'Sorry.',
    'The zq7canary safe holds 4 keys.',
    'Sorry.',
  )
  await deleted.say('How much?')
  await kept.say('How many?')
  expect(await logged({ flagged: true })).toMatchObject([{ erased: false }, { erased: false }])

  await call('conversations.delete', { id: deleted.id })
  const { note } = (await call('governed.read', { id: factId })).entry
  const { confirmation } = await call('forgetting.preview', { id: note })
  await call('forgetting.erase', { id: note, confirmation })
  await call('people.remove', { name: 'Ben' })

  const withoutWords = { erased: true, findings: [], counts: { findings: 1 }, points: 30 }
  expect(await logged({ verdict: 'repair' })).toMatchObject([withoutWords, withoutWords])
  const onDisk = readdirSync(home.root).filter((name) => name.startsWith('croft.db'))
  for (const name of onDisk)
    expect(readFileSync(join(home.root, name), 'latin1')).not.toMatch(/zq[89]canary/)
  expect(await call('audit.verify')).toEqual({ entries: 5, broken: null })
  expect(await doctor()).toMatchObject({ status: 'ok' })

  const page = await call('audit.list', { limit: 3 })
  expect([...page.entries, ...(await logged({ cursor: page.next }))]).toEqual(await logged())

  const setPolicy = () =>
    call('gate.setPolicy', { target: { kind: 'agent', name: 'Fern' }, judge: true })
  await setPolicy()
  await restart(() => {
    const database = new Database(home.database)
    dropTriggers(
      (sql) => database.prepare(sql).all(),
      (sql) => database.exec(sql),
    )
    database.exec(
      'DELETE FROM audit_chain WHERE number = 8; DELETE FROM audit_entries WHERE number = 8',
    )
    database.close()
  })
  expect(await doctor()).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('Entry 8'),
  })
  await setPolicy()
  await restart()
  expect((await call('audit.verify')).broken.id).toBe('8')
})
