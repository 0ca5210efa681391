import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failures, inDatabase } from '../../../../e2e/support/damage.ts'
import { runGit, startHousehold } from '../../../../e2e/support/household.ts'
import { packHistory } from '../packing.ts'

async function startVault() {
  const household = await startHousehold()
  const { call, as, write, vaultPath, git } = household
  const first = await write('core/pets.md', 'cat')
  await write('core/pets.md', 'cat and dog', first.revision)
  await as('Fern')('notes.write', { id: 'soul://fern/memory/walks.md', text: 'by the river' })

  const objectAt = (name) => vaultPath('.git/objects', git('rev-parse', name).replace(/../, '$&/'))
  return {
    ...household,
    objectAt,
    faults: async () => failures(await call('home.check')),
    repair: async (input?) => (await call('home.repair', input)).repairs,
    kept: () =>
      globSync('.git/croft-damaged/**', { cwd: vaultPath(), withFileTypes: true })
        .filter((each) => each.isFile())
        .map((each) => readFileSync(join(each.parentPath, each.name), 'utf8')),
  }
}

test('each object or ref that can be made again is named, comes back exactly, and its wreck is kept', async () => {
  const { read, git, vaultPath, objectAt, faults, repair, kept, inbox } = await startVault()
  const history = git('log', '--format=%H %T')
  expect([await faults(), await repair()]).toEqual([[], []])

  const objects = ['HEAD:core/pets.md', 'HEAD:core', 'HEAD~2^{tree}', 'HEAD', 'HEAD~1', 'HEAD~3']
  const others = ['HEAD', 'refs/heads/main', 'index'].map((name) => vaultPath('.git', name))
  for (const path of [...objects.map(objectAt), ...others]) {
    writeFileSync(path, `junk in ${path}`)
    expect(await faults(), path).toMatchObject([
      { subject: 'Vault "fern"', remedy: expect.stringContaining('--repair'), mayBeRepaired: true },
    ])

    expect(await repair(), path).toMatchObject([{ subject: 'Vault "fern"' }])
    expect(kept()).toContain(`junk in ${path}`)
    expect(git('log', '--format=%H %T')).toBe(history)
  }

  for (const path of [...objects.map(objectAt), vaultPath('.git/refs')])
    rmSync(path, { recursive: true })
  await expect(read('core/pets.md')).rejects.toMatchObject({ code: 'vault_unavailable' })
  await repair()

  expect([await faults(), await inbox()]).toEqual([[], []])
  expect((await read('core/pets.md')).text).toContain('cat and dog')
  expect([git('fsck', '--strict'), git('status', '--porcelain')]).toEqual(['', ''])
  expect(git('log', '--format=%H %T')).toBe(history)
})

test('a hand edit is never taken for a lost note, and history is dropped only when asked', async () => {
  const { call, read, git, vaultPath, objectAt, faults, repair, restart, inbox } =
    await startVault()
  const [head, blob] = [git('rev-parse', 'HEAD'), objectAt('HEAD:core/pets.md')]
  await restart(() => {
    rmSync(blob)
    writeFileSync(vaultPath('core/pets.md'), 'a hamster')
  })

  await repair()
  await expect(read('core/pets.md')).rejects.toMatchObject({ code: 'vault_unavailable' })
  expect(await faults()).toMatchObject([{ remedy: expect.stringContaining('--drop-history fern') }])
  expect(git('rev-parse', 'HEAD')).toBe(head)

  await expect(repair({ dropHistory: 'frn' })).rejects.toMatchObject({ code: 'not_found' })
  await repair({ dropHistory: 'fern' })
  expect(await faults()).toEqual([])
  expect(await inbox()).toMatchObject([
    { kind: 'held_edit', title: expect.stringContaining('pets') },
  ])
  expect((await call('notes.search', { query: 'river' })).hits).toHaveLength(1)
  expect(git('cat-file', '-t', head)).toBe('commit')

  const afresh = git('rev-parse', 'HEAD')
  expect(await repair({ dropHistory: 'fern' })).toEqual([])
  expect(git('rev-parse', 'HEAD')).toBe(afresh)
})

test('a vault without its .git goes on from its files, and one without its folder is left alone', async () => {
  const { read, write, git, vaultPath, faults, repair } = await startVault()
  rmSync(vaultPath('.git'), { recursive: true })

  await repair()
  expect((await read('core/pets.md')).text).toContain('cat and dog')
  expect(await faults()).toMatchObject([{ detail: expect.stringContaining('history is damaged') }])
  await repair({ dropHistory: 'fern' })
  await write('more.md', 'hay')
  expect([await faults(), git('status', '--porcelain')]).toEqual([[], ''])

  rmSync(vaultPath(), { recursive: true })
  expect([await repair({ dropHistory: 'fern' }), existsSync(vaultPath())]).toEqual([[], false])
})

test("a pack's index and the shared vault's first write are made again", async () => {
  const { call, git, home, vaultPath, faults, repair } = await startVault()
  await packHistory({ folder: vaultPath(), head: git('rev-parse', 'HEAD'), atLeast: 1 })
  writeFileSync(globSync(vaultPath('.git/objects/pack/*.idx'))[0], 'junk')
  await call('notes.write', { id: 'soul://shared/bins.md', text: 'Monday' })
  const shared = join(home.vaults, 'shared')
  rmSync(join(shared, '.git/objects', runGit(shared, 'rev-parse', 'HEAD').replace(/../, '$&/')))

  expect(await faults()).toHaveLength(2)
  await repair()
  expect([await faults(), git('fsck', '--strict')]).toEqual([[], ''])
})

test("the owner repairs another person's vault, and learns nothing of its notes", async () => {
  const { call, home, addPerson } = await startHousehold()
  const ben = await addPerson('Ben')
  const { vault } = await ben.call('agents.create', { name: 'Moss' })
  const id = `soul://${vault}/surprise.md`
  const { revision } = await ben.call('notes.write', { id, text: 'a party' })
  rmSync(join(home.vaults, vault, '.git/objects', revision.replace(/../, '$&/')))

  const told = [await call('home.check'), await call('home.repair')]
  expect(failures(told[0])).toMatchObject([{ subject: "Other people's vaults" }])
  expect(JSON.stringify(told)).not.toContain('surprise')
  expect((await ben.call('notes.read', { id })).text).toContain('a party')
})

test('an index that has lost rows is named and rebuilt, and never answers with nothing', async () => {
  const { call, home, faults, repair, inbox } = await startVault()
  const alter = (sql) => inDatabase(home.database, (database) => database.exec(sql))
  const search = async () => (await call('notes.search', { query: 'river' })).hits
  const list = async () => (await call('notes.list', { vault: 'fern' })).notes
  const notes = await list()

  for (const sql of [
    "INSERT INTO passage_words (passage_words) VALUES ('delete-all')",
    'DELETE FROM passages',
    'DELETE FROM sources',
  ]) {
    alter(sql)
    await expect(search(), sql).rejects.toMatchObject({
      message: expect.stringContaining('search index is damaged'),
    })
    expect(await faults(), sql).toMatchObject([{ subject: 'Search index' }])
    expect(await repair()).toMatchObject([{ subject: 'Search index' }])
    expect(await search()).toHaveLength(1)
  }

  for (const sql of ["UPDATE notes SET path = 'x.md' WHERE id = 1", 'DELETE FROM note_history']) {
    alter(sql)
    expect(await faults(), sql).toMatchObject([
      { detail: expect.stringContaining('index is damaged') },
    ])
    await repair()
  }
  alter('PRAGMA foreign_keys = ON; DELETE FROM notes')
  expect([await list(), await faults(), await inbox()]).toEqual([notes, [], []])
})
