import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { runGit, scratchFolder, startHousehold } from '../../../e2e/support/household.ts'
import { hashTree } from './tree-hash.ts'

function folderWith(files, folder = join(scratchFolder(), 'app')) {
  const put = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  for (const [name, text] of Object.entries(files)) put(name, text)

  const git = { program: 'git', emptyRepository: join(scratchFolder(), 'empty') }
  const remembered = new Map()
  const tree = () => hashTree(git, folder, remembered)
  return { folder, put, tree, hash: () => tree().version.hash, at: (name) => join(folder, name) }
}

test.each(['a repository', 'a plain folder', 'a folder that its repository ignores'])(
  'the version of %s follows every file that git does not ignore',
  (kind) => {
    const app = folderWith({ '.gitignore': 'out/\n', 'src/a.js': 'one' })
    if (kind === 'a repository') runGit(app.folder, 'init', '-q')
    if (kind.endsWith('ignores')) {
      runGit(dirname(app.folder), 'init', '-q')
      app.put('../.gitignore', '*')
    }
    const first = app.tree()

    app.put('out/built.js', 'ignored')
    expect(app.tree()).toEqual(first)

    const hashes = [
      () => app.put('src/a.js', 'two'),
      () => app.put('new é\n.txt', ''),
      () => writeFileSync(Buffer.concat([Buffer.from(app.at('x')), Buffer.of(0xff)]), ''),
      () => chmodSync(app.at('src/a.js'), 0o755),
      () => renameSync(app.at('src/a.js'), app.at('src/b.js')),
      () => symlinkSync('loop', app.at('loop')),
      () => rmSync(app.at('src'), { recursive: true }),
    ].map((change) => (change(), app.hash()))
    expect(new Set([first.version.hash, ...hashes]).size).toBe(8)
  },
)

test('a commit is no change, an edit that is undone gives the version back, and the stamp tells', () => {
  const app = folderWith({ 'a.js': 'one', 'kept.log': 'tracked', 'inner/b.js': 'nested' })
  runGit(app.folder, 'init', '-q')
  runGit(app.at('inner'), 'init', '-q')
  const first = app.tree()

  runGit(app.folder, 'add', 'a.js', 'kept.log')
  runGit(app.folder, 'commit', '-qm', 'First')
  app.put('.git/info/exclude', '*.log')
  app.put('a.js', 'two')
  app.put('a.js', 'one')
  expect(app.tree()).toMatchObject({ version: first.version, lastChanged: 'a.js' })
  expect(app.tree().stamp).not.toBe(first.stamp)

  app.put('inner/b.js', 'changed')
  expect(app.hash()).not.toBe(first.version.hash)
})

test("nothing that a repository's settings name is run, and no link is followed out", () => {
  const app = folderWith({ 'docs/a.md': 'one', '../outside/a.md': 'private' })
  runGit(app.folder, 'init', '-q')
  runGit(app.folder, 'add', '.')
  runGit(app.folder, 'config', 'core.fsmonitor', 'echo ran >> planted; false')
  rmSync(app.at('docs'), { recursive: true })
  symlinkSync('../outside', app.at('docs'))
  const first = app.hash()

  app.put('../outside/a.md', 'still private')

  expect(app.hash()).toBe(first)
  expect(() => rmSync(app.at('planted'))).toThrow('ENOENT')
})

test('a folder is one project, with a name of its own, and only where the fence allows', async () => {
  const { call, as, home, fern, set } = await startHousehold()
  const [one, other] = [folderWith({ a: '' }).folder, folderWith({ b: '' }).folder]
  const add = (path, name?) => call('projects.add', { path, name })
  const seenByFern = async () => (await as('Fern')('projects.list')).projects.map((it) => it.name)

  const first = await add(one)
  expect(await add(`${one}/`)).toEqual({ id: first.id, name: 'app', path: one })
  await call('projects.remove', { name: 'app' })
  expect(await add(other)).toMatchObject({ name: 'app-2' })
  expect(await add(one)).toEqual(first)

  await expect(add(scratchFolder(), 'app')).rejects.toMatchObject({ code: 'already_exists' })
  await expect(add(join(one, 'a'))).rejects.toMatchObject({ code: 'not_found' })
  await expect(add('app')).rejects.toMatchObject({ code: 'invalid_input' })
  for (const path of [join(home.vaults, 'fern'), home.root, dirname(home.root)])
    await expect(add(path)).rejects.toMatchObject({ code: 'fenced' })

  await add(fern.workspace, 'built')
  expect(await seenByFern()).toEqual(['built'])
  await call('folders.set', { role: 'code', path: one })
  await set({ folders: ['code'] })
  expect(await seenByFern()).toEqual(['app', 'built'])
})
