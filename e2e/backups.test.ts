import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { homeAt } from '../main/base/home/index.ts'
import { unwrap } from '../main/contract/index.ts'
import { openRuntime } from '../main/hosts/runtime/index.ts'
import { restoreClosedHome } from '../main/work/backups/index.ts'
import { plantCanaries, plantWork } from './support/canaries.ts'
import { runGit, scratchFolder, startHousehold } from './support/household.ts'

const restore = (home, path, replace = false) =>
  restoreClosedHome(home, { path, replace, askPassphrase: async () => undefined, watch() {} })

/** All that one person can read of their own, through the methods. */
async function thingsOf(call, vault) {
  const notes = []
  for (const { id } of (await call('notes.list', { vault })).notes) {
    const { entries } = await call('notes.history', { id })
    for (const entry of entries)
      notes.push([entry, (await call('notes.read', { id, revision: entry.revision })).text])
  }
  const { conversations } = await call('conversations.list', {})
  const talks = await Promise.all(conversations.map(({ id }) => call('conversations.read', { id })))
  return { notes, talks }
}

test('a lived-in home is backed up during writes, and restored elsewhere with everything in it', async () => {
  const household = await startHousehold({ provider: { apiKey: 'sk-kept-at-home' } })
  const { call, home, vaultPath, fern } = household
  const ben = await household.addPerson('Ben', 'adult', 'open sesame')
  const adas = await plantCanaries(household, { call }, 'adaquince')
  const bens = await plantCanaries(household, ben, 'benmedlar')
  const runId = await plantWork(ben, 'benmedlar')
  const subject = { kind: 'workflow', name: 'benmedlar' }
  const ledger = await ben.call('claims.list', subject)
  expect(ledger.claims).toMatchObject([{ status: 'supported' }])

  await household.write('memory/held.md', 'accepted')
  writeFileSync(vaultPath('memory/held.md'), 'typed by hand')
  writeFileSync(vaultPath('memory/photo.png'), 'not a note')
  const longName = `${'é'.repeat(90)}.sh`
  writeFileSync(join(fern.workspace, longName), 'echo hi')
  chmodSync(join(fern.workspace, longName), 0o755)
  symlinkSync(longName, join(fern.workspace, 'near'))
  symlinkSync(home.keys, join(fern.workspace, 'far'))

  const remote = scratchFolder()
  runGit(remote, 'init', '--bare')
  await call('sync.link', { vault: 'shared', url: remote, label: 'desk', automatic: false })

  let isBackingUp = true
  const writing = (async () => {
    while (isBackingUp) await call('notes.append', { id: 'soul://fern/Fern.md', text: 'more' })
  })()
  const { backup } = await call('backups.create', { folder: scratchFolder(), wait: true }).finally(
    () => (isBackingUp = false),
  )
  await writing
  expect(backup).toMatchObject({ encrypted: false, leftOut: 1, gaps: [] })
  expect(statSync(backup.path).mode & 0o777).toBe(0o600)
  const listed = execFileSync('tar', ['-tzf', backup.path], { encoding: 'utf8' })
  expect(listed).toContain('croft-backup/home/croft.db\n')
  expect(listed).not.toMatch(/secrets\.json|lock\.db|\/wall\//)

  const elsewhere = homeAt(join(scratchFolder(), 'new', 'home'))
  await restore(elsewhere, backup.path)
  const runtime = await openRuntime({ home: elsewhere })
  onTestFinished(() => runtime.close())
  const as =
    (caller) =>
    async (method, input = {}) =>
      unwrap(await runtime.call(caller, method, input))
  const ada = as(runtime.owner())
  expect(() => runtime.identify(ben.token)).toThrow('not valid')
  const benThere = as(
    runtime.identify((await ada('people.signIn', { name: 'Ben', passcode: 'open sesame' })).token),
  )

  for (const [here, there, { agent, noteId }, query] of [
    [call, ada, adas, 'adaquince'],
    [ben.call, benThere, bens, 'benmedlar'],
  ]) {
    const things = await thingsOf(there, agent.vault)
    expect(things).toEqual(await thingsOf(here, agent.vault))
    expect(JSON.stringify(things)).toContain(`You said ${query}.`)
    expect((await there('notes.history', { id: noteId })).entries).toHaveLength(2)
    expect((await there('notes.search', { query })).hits).toMatchObject([{ id: noteId }])
    await there('notes.append', { id: noteId, text: 'and after the restore' })
    expect((await there('vaults.audit', { vault: agent.vault })).problems).toEqual([])
  }
  expect(await benThere('claims.list', subject)).toEqual(ledger)
  expect(await benThere('runs.read', { runId })).toEqual(await ben.call('runs.read', { runId }))
  expect(readdirSync(elsewhere.runs, { recursive: true }).join()).toContain('said.txt')

  expect((await ada('sync.status', { vault: 'shared' })).link.label).toMatch(/^desk-\w{4}$/)

  // The writes that went on left no false outside edit, and the true one is still held.
  expect((await ada('inbox.list')).items).toMatchObject([
    { title: 'memory/held.md was changed outside Croft' },
  ])
  expect((await ada('vaults.audit', { vault: 'fern' })).problems).toEqual([])
  runGit(join(elsewhere.vaults, 'fern'), 'fsck', '--strict')
  expect(readFileSync(join(elsewhere.vaults, 'fern/memory/held.md'), 'utf8')).toBe('typed by hand')
  expect(readFileSync(join(elsewhere.vaults, 'fern/memory/photo.png'), 'utf8')).toBe('not a note')

  const { workspace } = (await ada('agents.list')).agents.find(({ name }) => name === 'Fern')
  expect(workspace).toBe(join(elsewhere.workspaces, 'fern'))
  expect(readlinkSync(join(workspace, 'near'))).toBe(longName)
  expect(statSync(join(workspace, 'near')).mode & 0o100).toBe(0o100)
  expect(existsSync(join(workspace, 'far'))).toBe(false)
})

test('daily backups catch up, delete only their own, fail aloud, and mend a home that lost a vault', async () => {
  let today = new Date(2031, 0, 1, 12)
  const household = await startHousehold({ now: () => today })
  const { call, home } = household
  const [drive, granted] = [scratchFolder(), scratchFolder()]
  const folder = join(drive, 'croft-backups')
  const doctor = async () =>
    (await call('home.check')).checks.find(({ subject }) => subject === 'Backups')
  async function startOn(day) {
    today = new Date(2031, 0, day, 12)
    await household.restart()
    household.runtime().startUpkeep()
    await household.runtime().idle()
  }

  await call('folders.set', { role: 'papers', path: granted })
  for (const closed of [granted, home.root, household.vaultPath()])
    await expect(call('backups.create', { folder: closed })).rejects.toMatchObject({
      code: 'fenced',
    })

  const { backup: first } = await call('backups.setDaily', { folder: drive, keep: 1, wait: true })
  await expect(call('folders.set', { role: 'drive', path: drive })).rejects.toMatchObject({
    code: 'fenced',
  })
  expect(
    await call('fences.checkCommand', { agent: 'Fern', command: `cat ${first.path}` }),
  ).toMatchObject({ verdict: 'refuse' })
  writeFileSync(join(folder, 'croft-backup-of-another-home.tar.gz'), '')

  renameSync(folder, join(drive, 'unplugged'))
  await startOn(2)
  expect(await doctor()).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining(`is not there: ${folder}`),
  })

  renameSync(join(drive, 'unplugged'), folder)
  await startOn(5)
  const { backups, daily } = await call('backups.status')
  expect(daily.failure).toBeNull()
  expect(backups).toMatchObject([{ at: today.toISOString(), kind: 'daily' }])
  expect(readdirSync(folder)).toEqual([
    basename(backups[0].path),
    'croft-backup-of-another-home.tar.gz',
  ])

  await call('backups.create', { folder: drive })
  await call('backups.cancel')
  expect((await call('backups.status')).last.error.code).toBe('interrupted')
  expect(readdirSync(folder)).toHaveLength(2)
  expect(existsSync(home.backingUp)).toBe(false)

  // A backup that lacks a vault says so, and pushes out no whole one.
  rmSync(household.vaultPath(), { recursive: true })
  await startOn(6)
  expect((await call('backups.status')).backups).toMatchObject([
    { hasGaps: true },
    { isThere: true, hasGaps: false },
  ])

  // Restoring the whole one waits for the next start, and outlives a crash.
  const [backup] = backups
  const later = { id: 'soul://shared/later.md' }
  await call('notes.write', { ...later, text: 'after the backup', expectedRevision: null })
  await expect(call('backups.restore', { path: backup.path })).rejects.toMatchObject({
    code: 'already_exists',
  })
  await call('backups.restore', { path: backup.path, replace: true, wait: true })
  expect((await call('backups.status')).waiting.path).toBe(backup.path)
  expect((await call('notes.read', later)).text).toContain('after the backup')

  await household.restart(async () => {
    await expect(restore(home, backup.path)).rejects.toMatchObject({ code: 'already_exists' })
    // As a crash would leave it, with the first part moved away.
    mkdirSync(join(home.restoring, 'replaced'))
    renameSync(home.database, join(home.restoring, 'replaced', 'croft.db'))
  })

  await expect(call('notes.read', later)).rejects.toMatchObject({ code: 'not_found' })
  expect((await household.read('Fern.md')).text).toContain('Fern')
  const { setAside, ...after } = await call('backups.status')
  expect(after.waiting).toBeNull()
  expect(after.daily.failure.message).toContain('off since this home was restored')
  expect(after.backups).toMatchObject([
    { kind: 'inherited' },
    { path: backup.path, kind: 'inherited' },
  ])
  expect(existsSync(join(setAside[0], 'croft.db'))).toBe(true)
  expect(existsSync(join(setAside[0], 'vaults/shared/later.md'))).toBe(true)
})

test("one agent's notes and conversations are exported as Markdown or as JSON", async () => {
  const household = await startHousehold()
  const { noteId } = await plantCanaries(household, household, 'quince')
  await (await household.talkTo('Fern')).say('not this one', false)

  async function exported(input) {
    const { data } = await household.call('people.export', input)
    const folder = scratchFolder()
    execFileSync('tar', ['-xz', '--strip-components=1', '-C', folder], {
      input: Buffer.from(data, 'base64'),
    })
    return {
      names: readdirSync(folder, { recursive: true }).join('\n'),
      read: (path) => readFileSync(join(folder, path), 'utf8'),
    }
  }

  const { text, revision } = await household.call('notes.read', { id: noteId })
  const markdown = await exported({ agent: 'Moss', format: 'markdown' })
  expect(markdown.read('notes/moss/memory/quince.md')).toBe(text)
  expect(markdown.names.match(/conversation\.\w+/g)).toEqual(['conversation.md'])
  expect(markdown.names).not.toContain('fern')

  const json = await exported({ format: 'json' })
  expect(JSON.parse(json.read('notes/moss/memory/quince.json'))).toMatchObject({
    id: noteId,
    revision,
    text,
    history: [{ revision, author: 'Ada' }, {}],
  })
  expect(json.names.match(/conversation\.\w+/g)).toEqual(['conversation.json', 'conversation.json'])
})
