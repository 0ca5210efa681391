import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openStore } from '../main/base/store/index.ts'
import { startGitServer } from './support/git-server.ts'
import { runGit, scratchFolder, startHousehold } from './support/household.ts'

const vault = { vault: 'fern' }
const id = (path) => `soul://fern/${path}`

async function startMachine() {
  const home = await startHousehold()
  return {
    ...home,
    sync: () => home.call('vaults.sync', vault),
    add: (path, text) => home.call('notes.append', { id: id(path), text }),
    text: async (path) => (await home.read(path)).text,
    paths: async () =>
      (await home.call('notes.list', vault)).notes.map((note) => note.id.slice(id('').length)),
    remove: async (path) =>
      home.call('notes.delete', {
        id: id(path),
        expectedRevision: (await home.read(path)).revision,
      }),
    async answer(title, answer, text?) {
      const item = (await home.inbox()).find((each) => each.title.includes(title))
      return home.call('inbox.answer', { id: item.id, answer, text })
    },
  }
}

async function startPair() {
  const root = scratchFolder()
  runGit(root, 'init', '--bare', 'fern.git')
  runGit(join(root, 'fern.git'), 'config', 'receive.fsckObjects', 'true')
  const server = await startGitServer(root)
  onTestFinished(server.close)
  const [desk, laptop] = [await startMachine(), await startMachine()]
  await desk.call('sync.link', { ...server.link, label: 'desk' })
  await laptop.call('sync.link', { ...server.link, label: 'laptop' })
  return { server, desk, laptop }
}

test('two homes sync through a git server, conflicts included, and then fall silent', async () => {
  const { server, desk, laptop } = await startPair()
  for (const name of ['milk', 'pets', 'trip', 'held'])
    await desk.as('Fern')('notes.append', { id: id(`memory/${name}.md`), text: 'first' })
  await desk.add('Fern.md', 'You hum.')
  await desk.sync()
  expect(await laptop.sync()).toEqual({ received: 5, sent: true, conflicts: 0, refused: [] })
  expect(readFileSync(laptop.vaultPath('Fern.md'), 'utf8')).toContain('You hum.')

  for (const [machine, name] of [
    [desk, 'desk'],
    [laptop, 'laptop'],
  ] as const) {
    for (const path of ['milk', 'pets', name])
      await machine.add(`memory/${path}.md`, `from ${name}`)
  }
  await desk.remove('memory/trip.md')
  await laptop.add('memory/trip.md', 'to Skye')
  await desk.add('memory/Case.md', 'big')
  await laptop.add('memory/case.md', 'small')
  await desk.add('memory/held.md', 'second')
  writeFileSync(laptop.vaultPath('memory/held.md'), 'by hand')
  await desk.sync()
  expect(await laptop.sync()).toMatchObject({ received: 1, conflicts: 4 })
  expect(await desk.sync()).toMatchObject({ received: 1, conflicts: 4 })
  expect(await desk.text('memory/milk.md')).toContain('from desk')
  expect(readFileSync(laptop.vaultPath('memory/held.md'), 'utf8')).toBe('by hand')
  expect((await laptop.read('memory/milk.md')).unvalidated).toContain('behind "desk" by 5 notes')

  const milk = (await laptop.inbox()).find(({ title }) => title.includes('milk'))
  expect((await laptop.call('inbox.read', { id: milk.id })).texts).toEqual({
    mine: expect.stringContaining('from laptop'),
    theirs: expect.stringContaining('from desk'),
  })

  // As if Croft were killed after the commit and before the item was closed.
  let row
  const withStore = (work) => () => {
    const store = openStore(laptop.home)
    work(store)
    store.close()
  }
  await laptop.restart(
    withStore(
      (store) => (row = store.one('SELECT card, payload FROM inbox_items WHERE id = ?', milk.id)),
    ),
  )
  await laptop.answer('milk', 'both')
  const settled = laptop.git('rev-parse', 'HEAD')
  const reopen = "UPDATE inbox_items SET state = 'answered', card = ?, payload = ? WHERE id = ?"
  await laptop.restart(withStore((store) => store.run(reopen, row.card, row.payload, milk.id)))
  expect(laptop.git('rev-parse', 'HEAD')).toBe(settled)

  await laptop.answer('pets', 'edit', 'a cat and a dog\n')
  await laptop.answer('held', 'discard')
  await laptop.answer('Case', 'theirs')
  await desk.answer('trip', 'mine')
  for (const machine of [laptop, desk, laptop, desk]) await machine.sync()
  for (const machine of [laptop, desk]) {
    expect(await machine.sync()).toEqual({ received: 0, sent: false, conflicts: 0, refused: [] })
    expect(await machine.inbox()).toEqual([])
    expect(machine.git('status', '--porcelain')).toBe('')
    expect(machine.git('fsck', '--no-dangling')).toBe('')
  }
  expect(desk.git('rev-parse', 'HEAD^{tree}')).toBe(laptop.git('rev-parse', 'HEAD^{tree}'))
  expect((await desk.paths()).slice(2)).toEqual(
    ['Case', 'desk', 'held', 'laptop', 'milk (desk)', 'milk', 'pets'].map(
      (name) => `memory/${name}.md`,
    ),
  )
  expect(await desk.text('memory/pets.md')).toBe('a cat and a dog\n')
  expect(await laptop.text('memory/held.md')).toContain('second')

  const history = await laptop.call('notes.history', { id: id('memory/pets.md') })
  expect(history.entries.at(-1).author).toBe('Fern')
  await laptop.call('vaults.reindex', vault)
  expect(
    (await laptop.call('notes.history', { id: id('memory/pets.md') })).entries.map(
      ({ commit }) => commit,
    ),
  ).toEqual(history.entries.map(({ commit }) => commit))
  const audit = await laptop.call('vaults.audit', vault)
  expect(audit).toMatchObject({ problems: [], outsideCommits: 0, verified: audit.commits })
  expect(audit.otherKeys).toContainEqual({ badge: desk.fern.badge, authors: ['Fern'], commits: 4 })

  server.state.isDown = true
  await expect(desk.sync()).rejects.toMatchObject({ code: 'unreachable' })
  await expect(desk.call('sync.link', server.link)).rejects.toMatchObject({
    remedy: expect.stringContaining('link was not made'),
  })
  await desk.add('memory/desk.md', 'offline')
  const doubt = 'could not be reached since'
  expect((await desk.call('notes.list', vault)).unvalidated).toContain(doubt)
  expect(JSON.stringify(await desk.call('home.check'))).toContain(doubt)
  await (await desk.talkTo()).say('Hello')
  expect(JSON.stringify(desk.model.requests.at(-1))).toContain(doubt)

  server.state.isDown = false
  const gate = Promise.withResolvers()
  server.state.gate = gate.promise
  const byAgent = desk.as('Fern')('vaults.sync', vault)
  await desk.add('memory/desk.md', 'while it waits')
  gate.resolve(undefined)
  expect(await byAgent).toMatchObject({ sent: true })
  expect((await desk.call('vaults.status', vault)).unvalidated).toBeUndefined()

  await expect(desk.as('Fern')('sync.unlink', vault)).rejects.toMatchObject({ code: 'forbidden' })
  await expect(desk.call('sync.link', { ...server.link, token: 'no' })).rejects.toMatchObject({
    code: 'denied',
  })
  for (const file of [
    desk.home.database,
    `${desk.home.database}-wal`,
    desk.vaultPath('.git/config'),
  ])
    expect(readFileSync(file, 'latin1')).not.toContain(server.link.token)
}, 60_000)

test('a folder remote runs no hook, refuses what is no note, and copes with twins and rewrites', async () => {
  const [desk, twin] = [await startMachine(), await startMachine()]
  const stick = scratchFolder()
  for (const url of ['ext::true', '-oProxyCommand=true:x', 'notes', desk.vaultPath()])
    await expect(desk.call('sync.link', { ...vault, url })).rejects.toMatchObject({
      code: url.startsWith('/') ? 'fenced' : 'invalid_input',
    })
  await desk.call('sync.link', { ...vault, url: stick, label: 'desk' })
  mkdirSync(join(stick, 'hooks'))
  writeFileSync(join(stick, 'hooks/pre-receive'), '#!/bin/sh\ntouch ran\n', { mode: 0o755 })
  await desk.sync()
  expect(existsSync(join(stick, 'ran'))).toBe(false)

  await twin.restart(() =>
    desk.restart(() => {
      rmSync(twin.home.root, { recursive: true })
      cpSync(desk.home.root, twin.home.root, { recursive: true })
    }),
  )
  await desk.add('memory/one.md', 'one')
  await twin.add('memory/two.md', 'two')
  for (const machine of [desk, twin, desk]) await machine.sync()
  expect((await twin.call('sync.status', vault)).link.label).toMatch(/^desk-/)
  expect(await desk.paths()).toEqual(await twin.paths())

  const clone = scratchFolder()
  runGit(clone, 'clone', '--branch', 'instance/desk', stick, '.')
  writeFileSync(join(clone, 'run.sh'), 'true')
  writeFileSync(join(clone, 'huge.md'), 'x'.repeat(6 << 20))
  writeFileSync(join(clone, 'fine.md'), 'fine')
  symlinkSync('fine.md', join(clone, 'link.md'))
  runGit(clone, 'add', '.')
  runGit(clone, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`)
  runGit(clone, 'commit', '-m', 'By hand')
  runGit(clone, 'push', 'origin', 'HEAD:refs/heads/instance/hand')
  const { received, refused } = await desk.sync()
  expect(received).toBe(1)
  expect(refused.map(({ path }) => path).sort()).toEqual(['huge.md', 'link.md', 'module', 'run.sh'])
  expect((await desk.call('vaults.audit', vault)).problems).toMatchObject([
    { problem: expect.stringContaining('is not signed') },
  ])

  runGit(clone, 'push', '--force', 'origin', 'HEAD~:refs/heads/instance/hand')
  await expect(desk.sync()).rejects.toMatchObject({ code: 'sync_paused' })
  await desk.answer('rewritten by "hand"', 'merge')
  expect(await desk.text('fine.md')).toBe('fine')
  expect((await desk.call('sync.status', vault)).link.paused).toBeNull()
}, 60_000)

test('an erased note leaves the remote and the other machine, which keeps its own changes', async () => {
  const { server, desk, laptop } = await startPair()
  const holdsIt = (folder) =>
    runGit(folder, 'cat-file', '--batch-all-objects', '--batch').includes('marzipan')
  await laptop.as('Fern')('notes.append', { id: id('memory/secret.md'), text: 'marzipan' })
  await laptop.as('Fern')('notes.append', { id: id('memory/list.md'), text: 'oats' })
  for (const machine of [laptop, desk]) await machine.sync()
  await desk.add('memory/list.md', 'from desk')
  await laptop.add('memory/list.md', 'from laptop')
  await laptop.add('memory/new.md', 'never synced')
  await laptop.add('memory/secret.md', 'more')

  const note = { id: id('memory/secret.md') }
  const { confirmation } = await desk.call('forgetting.preview', note)
  await desk.call('forgetting.erase', { ...note, confirmation })
  const { requests } = server.state
  await expect(desk.sync()).rejects.toMatchObject({ code: 'sync_paused' })
  expect(server.state.requests).toBe(requests)
  await desk.call('sync.unlink', vault)
  expect(await desk.call('sync.link', { ...server.link, label: 'desk' })).toMatchObject({
    paused: 'erased',
  })
  expect(await desk.call('sync.replace', vault)).toEqual({ deleted: ['laptop'] })

  await expect(laptop.sync()).rejects.toMatchObject({ code: 'sync_paused' })
  await expect(laptop.answer('rewritten', 'merge')).rejects.toMatchObject({ code: 'sync_paused' })

  const requestsBeforeCrash = server.state.requests
  await laptop.restart(() => {
    const store = openStore(laptop.home)
    store.run(
      "UPDATE inbox_items SET state = 'answered', answer = 'adopt' WHERE kind = 'rewrite' AND state = 'open'",
    )
    store.close()
  })
  expect(server.state.requests).toBe(requestsBeforeCrash)
  expect(await laptop.inbox()).toMatchObject([{ kind: 'rewrite' }])
  expect(await laptop.call('sync.adopt', vault)).toEqual({ setAside: ['memory/secret.md'] })
  expect(await laptop.sync()).toMatchObject({ conflicts: 1 })
  await laptop.answer('list', 'mine')
  for (const machine of [laptop, desk, laptop]) await machine.sync()

  runGit(server.folder, 'gc', '--prune=now')
  expect([server.folder, desk.vaultPath(), laptop.vaultPath()].filter(holdsIt)).toEqual([])
  for (const machine of [desk, laptop]) {
    expect((await machine.paths()).slice(2)).toEqual(['memory/list.md', 'memory/new.md'])
    expect(await machine.text('memory/list.md')).toContain('from laptop')
    expect((await machine.call('vaults.audit', vault)).problems).toEqual([])
    await expect(machine.call('notes.history', note)).rejects.toMatchObject({ code: 'not_found' })
    expect(await machine.inbox()).toEqual([])
  }
}, 60_000)
