import { linkSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  chatGptConversation,
  claudeConversation,
  said,
  writeFiles,
  zipOf,
} from '../../../e2e/support/exports.ts'
import { runGit, startHousehold } from '../../../e2e/support/household.ts'

async function importing() {
  const household = await startHousehold()
  const { call, folder, fern, vaultPath } = household
  const from = join(folder, 'from')
  const run = (name, more = {}, method = 'imports.start') =>
    call(method, { path: join(from, name), agent: fern.name, wait: true, ...more })
  const talks = async () => (await call('conversations.list', { limit: 1000 })).conversations

  return {
    ...household,
    from,
    run,
    talks,
    put: (files) => writeFiles(from, files),
    idOf: async (name) => (await talks()).find(({ title }) => title === `About ${name}`).id,
    read: (path) => call('notes.read', { id: `soul://${fern.vault}/library/${path}` }),
    git: (...words) => runGit(vaultPath(), ...words),
  }
}

const named = (skips, why) => skips.filter((each) => why.test(each.why)).map(({ what }) => what)

test('an export is previewed, imported once, found, continued, grown and undone', async () => {
  const { call, put, run, talks, idOf, model, git } = await importing()
  const talk = (name, ...more) => chatGptConversation(name, [`My ${name}`, 'I see.', ...more])
  const memory = said('assistant', 'Keeps bees.', { recipient: 'bio' })
  put({
    'export.zip': await zipOf({
      'x/conversations-000.json': [talk('quince', memory), 7, talk('kept'), talk('dropped')],
      'x/conversations-001.json': [talk('edited'), { ...talk('secret'), is_do_not_remember: true }],
      'x/export_manifest.json': { logical_files: { all: { files: ['conversations-002.json'] } } },
      'x/conversation_asset_file_names.json': { 'file_1.dat': 'hive.png' },
      'x/file_1.dat': 'picture',
      '__MACOSX/x/._conversations-000.json': '\0',
    }),
  })

  const begun = await run('export.zip', { wait: false })
  expect(await call('imports.cancel', { id: begun.id })).toMatchObject({ state: 'cancelled' })
  const preview = await run('export.zip', {}, 'imports.preview')
  expect(await talks()).toEqual([])
  const first = await run('export.zip')
  expect(first).toMatchObject({
    format: 'chatgpt',
    conversations: 4,
    notes: 1,
    state: 'done',
    missingParts: 1,
  })
  expect(preview).toMatchObject({ conversations: 4, notes: 1, skipped: first.skipped })
  expect(named(first.skipped, /./)).toEqual([
    'conversations-002.json',
    'Item 2 of x/conversations-000.json',
    '"About secret"',
    'hive.png (x/file_1.dat)',
  ])
  expect((await talks())[0].updatedAt).toMatch(/^2023-11-14/)
  expect(await run('export.zip')).toMatchObject({ conversations: 0, notes: 0, updated: 0 })

  const found = async (query) => {
    await call('index.settle')
    return JSON.stringify((await call('recall.search', { query })).hits)
  }
  expect(await found('quince')).toContain(await idOf('quince'))
  model.script('Welcome back.')
  await call('conversations.send', { id: await idOf('kept'), text: 'And now?', wait: true })
  expect(JSON.stringify(model.requests.at(-1).body.messages)).toMatch(/My kept.*I see.*And now/)
  await call('conversations.delete', { id: await idOf('dropped') })

  const edited = chatGptConversation('edited', ['Other', 'words', 'now'])
  const grown = ['quince', 'kept', 'dropped'].map((name) => talk(name, 'Medlars too'))
  put({ 'newer.json': Buffer.from(`\uFEFF${JSON.stringify([...grown, edited])}`, 'utf16le') })
  const second = await run('newer.json')
  expect(second).toMatchObject({ conversations: 0, updated: 1, skippedCount: 3 })
  expect(await found('medlars')).toContain(await idOf('quince'))

  expect(await call('imports.undo', { id: second.id })).toMatchObject({ conversations: 1 })
  expect(await found('medlars')).toBe('[]')
  const undone = await call('imports.undo', { id: first.id })
  expect(undone).toMatchObject({ conversations: 2, notes: 1, kept: [{ what: '"About kept"' }] })
  expect(git('ls-files', 'library')).toBe('')
  expect(await run('export.zip')).toMatchObject({ conversations: 2, notes: 1 })
  expect(await run('export.zip', { restoreDeleted: true })).toMatchObject({ conversations: 1 })
})

test("Claude's ZIPs come in from a folder or from a ZIP, and its logins never do", async () => {
  const { put, run, git } = await importing()
  const parts = {
    'conversations-000.zip': await zipOf({
      'conversations.json': [claudeConversation('a', ['Hi'])],
    }),
    'projects-000.zip': await zipOf({
      'projects/1.json': { name: 'Shed', docs: ['A', 'B'].map((content) => ({ content })) },
    }),
    'memories-000.zip': await zipOf({
      'memories/1.json': { conversations_memory: 'Likes tea.' },
      'memories/login_history.json': [{ conversations_memory: 'A place' }],
    }),
  }
  put({ 'all.zip': await zipOf(parts) })
  writeFiles(join(put({}), 'unpacked', 'data'), parts)

  expect(await run('unpacked')).toMatchObject({ format: 'claude', conversations: 1, notes: 3 })
  const again = await run('all.zip')
  expect(named(again.skipped, /imported before/)).toHaveLength(4)
  expect(named(again.skipped, /never read/)).toEqual([expect.stringContaining('login_history')])
  expect(git('grep', '-h', '-e', 'Likes', '-e', 'A place')).toMatch(/^Likes tea.\s*$/)

  // Each lies at one path, as downloads do.
  const remembering = async (memory, talk, year, more = {}) => {
    const conversation = {
      ...claudeConversation(talk, ['Hi']),
      updated_at: `${year}-01-01T00:00:00Z`,
    }
    const memories = [{ conversations_memory: memory, ...more }]
    put({
      'all.zip': await zipOf({ 'conversations.json': [conversation], 'memories.json': memories }),
    })
    const { updated, skipped } = await run('all.zip')
    return updated === 1 || skipped.find(({ what }) => what.endsWith('memory.md')).why
  }
  expect(await remembering('Likes mate.', 'a', 2040)).toBe(true)
  expect(await remembering('At work.', 'b', 2041)).toMatch(/another folder or account/)
  expect(await remembering('At work.', 'b', 2041)).toMatch(/another folder or account/)
  expect(await remembering('Likes tea.', 'a', 2039)).toMatch(/newer export/)
  expect(await remembering('Likes milk.', 'a', 2042, { account_uuid: 'one' })).toBe(true)
  expect(await remembering('At work.', 'a', 2043, { account_uuid: 'two' })).toMatch(/another/)
  expect(await remembering('Likes cocoa.', 'c', 2043, { account_uuid: 'one' })).toBe(true)
})

test("a folder of Markdown is one commit, and a person's later changes always stand", async () => {
  const { call, put, from, run, read, git, fern, vaultPath, runtime } = await importing()
  const given = '---\r\ntags: [a]\r\n---\r\nSee [[Other]]\r\n'
  const many = Array.from({ length: 60 }, (_, index) => [`v/many/${index}.md`, `Note ${index}`])
  put({
    ...Object.fromEntries(many),
    'v/a/given.md': given,
    'v/cafe\u0301.md': Buffer.from('caf\xe9', 'latin1'),
    'v/Why?.md': 'Because',
    'v/.obsidian/app.json': {},
    'v/.trash/old.md': 'Old',
    'v/picture.png': 'picture',
    'v/huge.md': 'x'.repeat(5 * 2 ** 20 + 1),
    'clash.zip': await zipOf({
      'A/x.md': '1',
      'c?.md': '4',
      'c.md': '5',
      'b.md': '2',
      'B.md': '3',
    }),
  })
  symlinkSync(join(vaultPath(), 'instructions.md'), join(from, 'v/soft.md'))
  linkSync(join(vaultPath(), '.git/HEAD'), join(from, 'v/hard.md'))
  const commits = () => Number(git('rev-list', '--count', 'HEAD'))
  const [before, events] = [commits(), []]
  runtime().subscribe(runtime().owner(), (event) => event.id && events.push(event.type))

  const first = await run('v')
  expect([first.notes, commits() - before]).toEqual([63, 1])
  expect(events).toEqual(['vault.changed', 'imports.changed'])
  expect(named(first.skipped, /./).sort()).toEqual([
    '.obsidian',
    '.trash',
    'huge.md',
    'library/hard.md',
    'picture.png',
    'soft.md',
  ])
  expect(named(first.remarks, /near name/)).toEqual(['Why?.md, now library/Why.md'])
  expect([(await read('a/given.md')).text, (await read('café.md')).text]).toEqual([given, 'café'])
  expect((await call('notes.search', { query: 'because' })).hits).toHaveLength(1)
  expect(git('status', '--porcelain')).toBe('')
  expect(named((await run('clash.zip')).skipped, /case/)).toHaveLength(2)
  expect((await read('c.md')).text).toBe('5')

  const id = (index) => `soul://${fern.vault}/library/many/${index}.md`
  await call('notes.append', { id: id(0), text: 'Mine' })
  await call('notes.delete', { id: id(1), expectedRevision: (await read('many/1.md')).revision })
  writeFileSync(join(vaultPath(), 'library/many/2.md'), 'By hand')
  put(Object.fromEntries(many.slice(0, 4).map(([path]) => [path, 'Newer'])))
  put({ 'w/many/4.md': 'Unrelated', 'w/many/5.md': 'Note 5' })
  const unrelated = await run('w')
  expect(unrelated).toMatchObject({ notes: 0, updated: 0, skippedCount: 2 })
  expect(named(unrelated.skipped, /another folder/)).toEqual(['library/many/4.md'])
  const second = await run('v')
  expect(named(second.remarks, /Updated/)).toEqual(['library/many/3.md'])
  expect(second).toMatchObject({ notes: 0, updated: 1 })
  expect(named(second.skipped, /changed here|deleted|inbox/)).toHaveLength(3)

  await call('imports.undo', { id: second.id })
  expect((await read('many/3.md')).text).toBe('Note 3')
  expect(await call('imports.undo', { id: first.id })).toMatchObject({ notes: 60, keptCount: 2 })
  expect((await read('many/0.md')).text).toContain('Mine')
  expect(git('fsck', '--strict', '--no-dangling')).toBe('')
})

test('bad input gets one clear line, and the home is as it was', async () => {
  const { call, put, run, talks, git, home } = await importing()
  const json = JSON.stringify(['a', 'b'].map((id) => chatGptConversation(id, ['Hello'])))
  const zip = await zipOf({ 'conversations.json': json, 'xx/evil.md': '' }, { compress: false })
  const altered = (from, to) => Buffer.from(zip.toString('latin1').replaceAll(from, to), 'latin1')
  const swollen = await zipOf({ 'conversations.json': json })
  swollen.writeUInt32LE(2 ** 31, swollen.indexOf('PK\x01\x02') + 24)
  const cases = {
    'cut.zip': [zip.subarray(0, -40), /not a whole ZIP/],
    'climbs.zip': [altered('xx/', '../'), /climbs out/],
    'rotten.zip': [altered('Hello', 'Jello'), /checksum/],
    'swollen.zip': [swollen, /500 times/],
    'cut.json': [json.slice(0, -30), /breaks off/],
    'deep.json': ['['.repeat(5000) + ']'.repeat(5000), /nested over 200/],
    'other.json': [[{ hello: 1 }], /not a ChatGPT or Claude export/],
  }
  const head = git('rev-parse', 'HEAD')

  for (const [name, [content, line]] of Object.entries(cases)) {
    put({ [name]: content })
    await expect(run(name), name).rejects.toThrow(line)
  }
  await expect(run('nothing.zip')).rejects.toMatchObject({ code: 'not_found' })
  await expect(run('', { path: home.vaults })).rejects.toMatchObject({ code: 'fenced' })
  expect([await talks(), git('rev-parse', 'HEAD')]).toEqual([[], head])
  expect((await call('imports.list')).imports).toEqual([])
})
