import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { placesHolding, plantCanaries, plantWork } from '../../../../e2e/support/canaries.ts'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { runInside } from '../../../../e2e/support/walled.ts'
import { systemClock } from '../../../base/clock.ts'
import { createLog } from '../../../base/log.ts'

const canary = 'qzx7k4w9j2v8'

function withDatabase({ home }, use) {
  const database = new Database(home.database)
  try {
    return use(database)
  } finally {
    database.close()
  }
}

/** Every column of every table in which one of these ids stands, found from the schema. */
function columnsHolding(database, ids) {
  const columns = database
    .prepare(
      `SELECT tables.name AS "table", columns.name AS "column"
       FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
       WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%'`,
    )
    .all()
  return columns
    .filter(({ table, column }) =>
      ids.some((id) =>
        database.prepare(`SELECT 1 FROM ${table} WHERE instr("${column}", ?)`).get(id),
      ),
    )
    .map(({ table, column }) => `${table}.${column}`)
}

const idsOf = (database, personId) => [
  personId,
  ...database.prepare('SELECT id FROM agents WHERE person_id = ?').pluck().all(personId),
]

test('removing a person leaves no byte of their things, and everything of the others', async () => {
  const household = await startHousehold()
  const { call, home, model, folder } = household
  household.runtime().startUpkeep()
  await household.write('memory/mine.md', 'gooseberries')
  createLog(home.log, { now: () => new Date(0) }).failure('long ago', 'before Ben came')
  const ben = await household.addPerson('Ben')
  const { agent, conversationId, noteId } = await plantCanaries(household, ben, canary)
  await plantWork(ben, canary)
  await household.set({ standing: 'steward' })
  await ben.call('access.grant', { vault: agent.vault, steward: 'Fern', person: 'Ada' })
  await ben.call('notes.append', { id: noteId, text: 'While Fern may read it.' })
  await ben.call('shares.create', { kind: 'conversation', id: conversationId, to: ['Ada'] })
  await ben.call('people.keepDraft', { key: 'new', text: canary })

  const server = { kind: 'openai-compatible', model: canary, baseUrl: model.baseUrl }
  const provider = await ben.call('providers.add', {
    ...server,
    name: canary,
    apiKey: `sk-${canary}`,
  })
  const mcpServers = { [canary]: { command: 'true', env: { TOKEN: canary } } }
  await ben.call('toolServers.add', { config: { mcpServers }, agents: [] })
  await ben.call('tokens.create', { agent: 'Moss', label: canary })
  await ben.call('budgets.set', { dailyTokens: 1_000_000 })
  const outside = join(folder, 'outside')
  mkdirSync(outside)
  writeFileSync(join(outside, 'kept.txt'), 'kept')
  await ben.call('folders.set', { role: canary, path: outside })
  await ben.call('notes.write', {
    id: 'soul://shared/by-ben.md',
    text: 'a',
    expectedRevision: null,
  })
  const byMoss = { id: 'soul://shared/by-moss.md', text: 'b', expectedRevision: null }
  await ben.call('agents.update', { agent: 'Moss', approvals: 'workspace' })
  await expect(ben.as('Moss')('notes.write', byMoss)).rejects.toThrow('waits for')
  await ben.call('inbox.answer', {
    id: (await ben.call('inbox.list')).items[0].id,
    answer: 'allow',
  })

  writeFileSync(join(home.vaults, agent.vault, 'by-hand.md'), canary)
  await ben.call('vaults.reindex', { vault: agent.vault })
  const [held] = (await ben.call('inbox.list')).items
  await ben.call('inbox.answer', { id: held.id, answer: 'discard', note: canary })

  const locked = join(agent.workspace, 'locked')
  mkdirSync(locked)
  symlinkSync(outside, join(locked, 'link'))
  if ((await call('wall.status')).stands) {
    await runInside(ben, `echo ${canary} > /tmp/scrap`, 'Moss')
    model.script(
      {
        calls: [
          {
            name: 'Bash',
            input: { command: `echo ${canary}; sleep 600`, run_in_background: true },
          },
        ],
      },
      'Started.',
    )
    await ben.call('conversations.send', { id: conversationId, text: 'Go.', wait: true })
    expect((await ben.call('tasks.list')).tasks).toMatchObject([{ state: 'running' }])
  }

  // One turn waits for a yes, and another for its model.
  await ben.call('agents.update', { agent: 'Moss', approvals: 'ask' })
  model.script({ calls: [{ name: 'Write', input: { file_path: 'a.txt', content: canary } }] })
  const asked = await ben.call('conversations.send', {
    id: conversationId,
    text: 'Go.',
    wait: true,
  })
  expect(asked.state).toBe('waiting')
  model.script({ chunks: [], ending: 'stall' })
  const asking = model.received(model.requests.length + 1)
  await ben.call('conversations.send', {
    ...(await ben.call('conversations.create', { agent: 'Moss' })),
    text: canary,
  })
  const stalled = await asking

  createLog(home.log, systemClock).failure('taking a turn', new Error(canary))
  mkdirSync(home.snapshots)
  const ids = withDatabase(household, (database) => {
    database.prepare('VACUUM INTO ?').run(join(home.snapshots, 'croft-format-6-1.db'))
    const sql = "UPDATE agents SET provider_id = ?, fallbacks = json_array(?) WHERE name = 'Fern'"
    database.prepare(sql).run(provider.id, provider.id)
    return idsOf(database, ben.caller().person.id)
  })
  expect((await ben.call('notes.search', { query: canary })).hits).toHaveLength(1)
  expect(placesHolding(home.root, canary).map((path) => path.split('/')[0])).toEqual(
    expect.arrayContaining(['croft.db-wal', 'croft.log', 'secrets.json', 'snapshots', 'discarded']),
  )
  if (process.platform === 'linux')
    writeFileSync(Buffer.from([...Buffer.from(`${locked}/`), 0xff]), canary)
  chmodSync(locked, 0o500)

  await call('people.remove', { name: 'ben' })

  await stalled.closed
  expect(placesHolding(home.root, canary)).toEqual([])
  // Public keys stay, to verify what Moss signed in the household's vault.
  expect(withDatabase(household, (database) => columnsHolding(database, ids))).toEqual([
    'public_keys.holder',
  ])
  expect(readdirSync(home.keys)).toHaveLength(2)
  expect(readFileSync(home.log, 'utf8')).toContain('before Ben came')
  expect(readdirSync(outside)).toEqual(['kept.txt'])
  await expect(ben.call('people.me')).rejects.toMatchObject({ code: 'unauthorized' })

  const { entries } = await call('vaults.activity', { vault: 'shared' })
  expect(entries.map(({ author }) => author)).toEqual([expect.stringContaining('Moss'), 'Ben'])
  expect(await call('vaults.audit', { vault: 'shared' })).toMatchObject({ problems: [] })
  expect((await call('vaults.footprint')).vaults.map(({ name }) => name)).toEqual([
    'shared',
    'fern',
  ])
  expect((await call('home.check')).checks.filter(({ status }) => status === 'failed')).toEqual([])
  expect((await call('notes.search', { query: 'gooseberries' })).hits).toHaveLength(1)
  expect((await call('agents.list')).agents).toMatchObject([{ providerId: null, fallbacks: [] }])

  const namesake = await household.addPerson('Ben')
  expect(await namesake.call('conversations.list')).toEqual({ conversations: [] })
  const again = await namesake.call('agents.create', { name: 'Moss' })
  expect(again).toMatchObject({ vault: agent.vault })
  expect(readdirSync(again.workspace)).toEqual([])
  expect((await namesake.call('notes.search', { query: canary })).hits).toEqual([])
  await namesake.call('notes.append', { id: again.voice, text: 'New.' })
  expect(readFileSync(home.log, 'utf8')).not.toContain('vault')
})

test('each table that names a person or an agent is emptied by a cascade, or by name', async () => {
  const household = await startHousehold()
  const unbound = withDatabase(household, (database) =>
    database
      .prepare(
        `SELECT DISTINCT tables.name FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
         WHERE tables.type = 'table' AND (columns.name LIKE '%person_id' OR columns.name LIKE '%agent_id')
           AND NOT EXISTS (SELECT 1 FROM pragma_foreign_key_list(tables.name)
                           WHERE "from" IN (columns.name, 'person_id') AND on_delete = 'CASCADE')
         ORDER BY 1`,
      )
      .pluck()
      .all(),
  )

  // An erasure in the household's vault outlives whoever began it, with their id set to null.
  expect(unbound).toEqual([
    'actions',
    'agents',
    'conversations',
    'events',
    'note_erasures',
    'providers',
    'vaults',
  ])
})

test('the owner removes anyone else, and another adult only guests and themselves', async () => {
  const { call, addPerson } = await startHousehold()
  const [ben, cleo] = [await addPerson('Ben'), await addPerson('Cleo', 'child')]
  await addPerson('Gus', 'guest')
  const forbidden = { code: 'forbidden' }

  await expect(call('people.remove', { name: 'Ada' })).rejects.toMatchObject(forbidden)
  await expect(call('people.remove', { name: 'Zed' })).rejects.toMatchObject({ code: 'not_found' })
  await expect(ben.call('people.remove', { name: 'Ada' })).rejects.toMatchObject(forbidden)
  await expect(ben.call('people.remove', { name: 'Cleo' })).rejects.toMatchObject(forbidden)
  await expect(cleo.call('people.remove', { name: 'Cleo' })).rejects.toMatchObject(forbidden)

  await ben.call('people.remove', { name: 'Gus' })
  await ben.call('people.remove', { name: 'Ben' })
  await call('people.remove', { name: 'Cleo' })
  expect((await call('people.list')).people).toMatchObject([{ name: 'Ada' }])
})

test("a child's proposal leaves the owner's inbox with the child", async () => {
  const { addPerson, call, inbox, home } = await startHousehold()
  const cleo = await addPerson('Cleo', 'child')
  const proposing = cleo.call('notes.append', { id: 'soul://shared/core/wish.md', text: canary })
  await expect(proposing).rejects.toMatchObject({ code: 'read_only' })
  expect(await inbox()).toHaveLength(1)

  await call('people.remove', { name: 'Cleo' })
  expect(await inbox()).toEqual([])
  expect(placesHolding(home.root, canary)).toEqual([])
})

test('an erasure that fails says where, keeps the person out, and is finished at the next start', async () => {
  const household = await startHousehold()
  const { call, home } = household
  const ben = await household.addPerson('Ben')
  await plantCanaries(household, ben, canary)
  const server = { kind: 'openai-compatible', model: 'm', baseUrl: household.model.baseUrl }
  await ben.call('providers.add', { ...server, name: 'Own', apiKey: `sk-${canary}` })
  renameSync(home.secrets, `${home.secrets}.good`)
  writeFileSync(home.secrets, 'not JSON')

  await expect(call('people.remove', { name: 'Ben' })).rejects.toMatchObject({
    code: 'key_damaged',
    message: expect.stringContaining('Erasing the things of Ben stopped at deleting their keys.'),
  })
  await expect(call('people.signIn', { name: 'Ben' })).rejects.toMatchObject({
    code: 'unauthorized',
  })
  await household.restart()
  expect((await call('people.list')).people).toHaveLength(1)
  expect((await call('home.check')).checks).toContainEqual(
    expect.objectContaining({ subject: 'Erasure' }),
  )

  // The next attempt gets as far as the last step, as if the power had failed there.
  const { exec } = Database.prototype
  const failing = vi.spyOn(Database.prototype, 'exec').mockImplementation(function (sql) {
    if (sql === 'VACUUM') throw Object.assign(new Error('full'), { code: 'SQLITE_FULL' })
    return exec.call(this, sql)
  })
  onTestFinished(() => failing.mockRestore())
  await household.restart(() => renameSync(`${home.secrets}.good`, home.secrets))
  expect(readFileSync(home.log, 'utf8')).toContain('stopped at clearing the database of traces')
  expect(placesHolding(home.root, canary)).not.toEqual([])

  await household.restart(() => failing.mockRestore())
  expect(placesHolding(home.root, canary)).toEqual([])
})

test('a crash just after the mark, with an action running and half the folders gone, is finished', async () => {
  const household = await startHousehold()
  const ben = await household.addPerson('Ben')
  const { agent, conversationId } = await plantCanaries(household, ben, canary)
  household.model.script({ calls: [{ name: 'Write', input: { file_path: 'a', content: canary } }] })
  await ben.call('conversations.send', { id: conversationId, text: 'Go.', wait: true })

  await household.restart(() => {
    withDatabase(household, (database) =>
      database.exec(`UPDATE people SET leaving = 1 WHERE name = 'Ben';
                     UPDATE actions SET state = 'running'; UPDATE turns SET state = 'running'`),
    )
    rmSync(join(household.home.vaults, agent.vault, '.git'), { recursive: true })
  })

  expect(placesHolding(household.home.root, canary)).toEqual([])
  expect(existsSync(agent.workspace)).toBe(false)
})

test('an erasure waits for a reader that needs the journal, and others are answered meanwhile', async () => {
  const household = await startHousehold()
  await plantCanaries(household, await household.addPerson('Ben'), canary)
  const reader = new Database(household.home.database, { readonly: true })
  reader.exec('BEGIN; SELECT * FROM people')

  const exec = vi.spyOn(Database.prototype, 'exec')
  onTestFinished(() => exec.mockRestore())
  const removing = household.call('people.remove', { name: 'Ben' })
  await vi.waitUntil(() => exec.mock.calls.some(([sql]) => sql === 'VACUUM'), { timeout: 20_000 })
  await household.write('memory/meanwhile.md', 'Still here.')
  reader.close()
  await removing

  expect(placesHolding(household.home.root, canary)).toEqual([])
})
