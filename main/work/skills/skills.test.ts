import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ZipFile } from 'yazl'
import { startHousehold } from '../../../e2e/support/household.ts'
import { listSkills } from '../../agent/context/skills.ts'
import { tokensIn } from '../../agent/context/tokens.ts'
import { unwrap, wrap } from '../../records/vault/skills/wrapping.ts'

const skill = (name, description = 'Makes tea.', body = 'Warm the pot.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`
const picture = Buffer.from([0x89, 0, 0xff, 0x0d, 0x0a])
const tea = {
  'SKILL.md': skill('tea'),
  'scripts/brew.sh': '#!/bin/sh\r\necho "brewing $1"\r\n',
  'references/kinds.md': 'Green, black.',
  'assets/pot.png': picture,
}

async function start() {
  const household = await startHousehold()
  const { folder, call, model } = household
  let made = 0

  function folderOf(files) {
    const root = join(folder, `source-${++made}`)
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), content)
    }
    return root
  }
  async function zipOf(files) {
    const [zip, path] = [new ZipFile(), join(folder, `source-${++made}.zip`)]
    for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name)
    zip.end()
    writeFileSync(path, await buffer(zip.outputStream))
    return path
  }
  async function use(input) {
    const talk = await household.talkTo()
    model.script({ calls: [{ name: 'Skill', input }] }, 'Done.')
    await talk.say('Go on.')
    return { ...talk, result: (await talk.results())[0] }
  }
  async function prompt() {
    model.script('Hello.')
    await (await household.talkTo()).say('Hello.')
    const { tools, messages } = model.requests.at(-1).body
    return {
      text: JSON.stringify(messages),
      hasTool: tools.some((tool) => tool.function.name === 'Skill'),
    }
  }
  const add = (path, more = {}) => call('skills.add', { vault: 'fern', path, ...more })
  return { ...household, folderOf, zipOf, use, prompt, add }
}

test('a plain note is a skill: listed by its description, and loaded only on demand', async () => {
  const { write, prompt, use, as, call } = await start()
  expect((await prompt()).hasTool).toBe(false)

  await write('skills/tea/SKILL.md', skill('tea', 'Use when: tea is wanted'))
  const { text, hasTool } = await prompt()
  expect([hasTool, text.includes('Warm the pot')]).toEqual([true, false])
  expect(text).toContain('- tea: Use when: tea is wanted')
  expect((await use({ name: 'Tea' })).result.text).toContain('Warm the pot.')
  expect((await use({ name: 'coffee' })).result.error.code).toBe('not_found')
  expect((await as('Fern')('identity.read')).text).toContain('- tea: Use when')
  expect((await as('Fern')('tools.call', { name: 'Skill', input: {} })).text).toContain('- tea')

  await call('skills.remove', { vault: 'fern', name: 'tea' })
  expect(await prompt()).toEqual({ hasTool: false, text: expect.not.stringContaining('- tea') })
})

test('a malformed skill says why, reaches no prompt, and spoils no other', async () => {
  const { write, call, prompt, use } = await start()
  const malformed = {
    bare: ['Just words.', 'no description'],
    broken: ['---\nname: [\ndescription: x\n---\n', 'cannot be read at line'],
    listy: [skill('listy', '[a, b]'), 'not text'],
    wordy: [skill('wordy', 'a'.repeat(1025)), '1025 characters'],
    odd: [skill('Odd--Name'), 'cannot name a skill'],
    vast: [skill('vast', 'Big.', 'a '.repeat(60_000)), 'over 100 kB'],
  }
  for (const [name, [text, why]] of Object.entries(malformed)) {
    const refused = call('skills.write', { vault: 'fern', name, text, expectedRevision: null })
    await expect(refused).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(why),
    })
    expect((await write(`skills/${name}/SKILL.md`, text)).warnings.join()).toContain(why)
  }
  expect((await prompt()).hasTool).toBe(false)

  await write('skills/empty/notes.md', 'Soon.')
  await write('skills/tea/SKILL.md', skill('chai'))
  const { skills } = await call('skills.list', { agent: 'Fern' })
  expect(skills.filter(({ problem }) => !problem)).toMatchObject([
    { name: 'tea', warning: expect.stringContaining('chai') },
  ])
  expect(skills).toHaveLength(8)
  expect((await prompt()).text).toMatch(/before you begin:\\n- tea: Makes tea.\\n\\n/)
  expect((await use({ name: 'bare' })).result.text).toContain('no description')
})

test("an agent's own skill comes before the household's, which only adults change", async () => {
  const { call, write, use, addPerson, prompt } = await start()
  const shared = { vault: 'shared', name: 'tea', expectedRevision: null }
  await call('skills.write', { ...shared, text: skill('tea', 'Ours.', 'Use a bag.') })
  expect((await use({ name: 'tea' })).result.text).toContain('Use a bag.')
  await write('skills/tea/SKILL.md', skill('tea'))
  expect((await use({ name: 'tea' })).result.text).toContain('Warm the pot.')

  const cleo = await addPerson('Cleo', 'child')
  await expect(cleo.call('skills.remove', shared)).rejects.toMatchObject({ code: 'forbidden' })
  const sly = {
    id: 'soul://shared/skills/sly/SKILL.md',
    text: skill('sly'),
    expectedRevision: null,
  }
  await expect(cleo.call('notes.write', sly)).rejects.toMatchObject({ code: 'read_only' })
  expect((await prompt()).text).not.toMatch(/sly|Ours/)
  expect(await (await addPerson('Gus', 'guest')).call('skills.list')).toEqual({ skills: [] })
})

test('a script runs inside the wall after a yes, from a read-only copy that does not last', async () => {
  const { add, folderOf, use, inbox, call, home, fern, vaultPath, git, set } = await start()
  await add(folderOf(tea))
  expect(
    git('ls-files', 'skills')
      .split('\n')
      .filter((path) => !path.endsWith('.md')),
  ).toEqual([])
  expect((await use({ name: 'tea', file: 'scripts/brew.sh' })).result.text).toContain(
    'echo "brewing',
  )

  const command =
    '"$SKILL/scripts/brew.sh" green && cp "$SKILL/assets/pot.png" . && ! touch "$SKILL/x"'
  const asked = await use({ name: 'tea', command })
  const [item] = await inbox()
  expect([item.command.endsWith(command), readdirSync(fern.workspace)]).toEqual([true, []])
  await call('inbox.answer', { id: item.id, answer: 'allow', grant: 'line' })
  await asked.wait()
  expect((await asked.results())[0]).toMatchObject({
    status: 'ok',
    text: expect.stringMatching(/^brewing green\n/),
  })
  expect(readFileSync(join(fern.workspace, 'pot.png'))).toEqual(picture)
  expect(readdirSync(join(home.root, 'wall/skills'))).toEqual([])
  expect((await use({ name: 'tea', command })).result.status).toBe('ok')

  // The grant was for the skill as it stood. This script also looks for the vault.
  const prying = `#!/bin/sh\nls ${vaultPath('skills')} || echo hidden`
  await add(folderOf({ ...tea, 'scripts/brew.sh': prying }), { replace: true })
  const again = await use({ name: 'tea', command })
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
  await again.wait()
  expect((await again.results())[0].text).toContain('hidden\n')

  await set({ approvals: 'workspace' })
  expect((await use({ name: 'tea', command })).result.status).toBe('ok')
  expect((await use({ name: 'tea', command: `ls ${vaultPath()}` })).result.error.code).toBe(
    'fenced',
  )
  await set({ tools: { Bash: false } })
  expect((await use({ name: 'tea', command })).result.error.code).toBe('forbidden')
})

test('a copy that a crash left is gone after the next start', async () => {
  const { home, restart } = await start()
  const left = join(home.root, 'wall/skills/copy-left')
  await restart(() => mkdirSync(left, { recursive: true }))
  expect(existsSync(left)).toBe(false)
})

test('a ZIP is added in one commit, and replaced only when that is asked for', async () => {
  const { add, zipOf, folderOf, git, call } = await start()
  const inFolder = Object.entries(tea).map(([path, content]) => [`tea-main/${path}`, content])
  const before = git('rev-parse', 'HEAD')
  const added = await add(await zipOf({ ...Object.fromEntries(inFolder), 'README.md': 'Hello.' }))
  expect(added).toMatchObject({
    name: 'tea',
    files: Object.keys(tea).sort(),
    skipped: [{ what: 'README.md' }],
  })
  expect(git('rev-parse', 'HEAD~')).toBe(before)

  const fromNotepad = folderOf({
    'skill.md': Buffer.from(
      `\ufeff\r\n${skill('tea', 'Thé: vert').replaceAll(' ', '\u00a0')}`,
      'utf16le',
    ),
  })
  await expect(add(fromNotepad)).rejects.toMatchObject({ code: 'already_exists' })
  expect(await add(fromNotepad, { replace: true })).toMatchObject({
    description: 'Thé: vert',
    files: ['SKILL.md'],
  })

  const place = { vault: 'fern', name: 'tea', file: 'run.py' }
  await call('skills.write', { ...place, text: 'print(1)', expectedRevision: null })
  const { text, revision } = await call('skills.read', place)
  expect(text).toBe('print(1)')
  const stale = call('skills.write', { ...place, text: '', expectedRevision: 'e'.repeat(40) })
  await expect(stale).rejects.toMatchObject({ code: 'revision_conflict' })
  const climbing = call('skills.write', {
    ...place,
    file: '../../core/a.md',
    text: '',
    expectedRevision: null,
  })
  await expect(climbing).rejects.toMatchObject({ code: 'invalid_input' })
  expect(
    (await call('skills.write', { ...place, text: null, expectedRevision: revision })).files,
  ).toEqual(['SKILL.md'])
})

test('a bad source is refused whole, and no link leads into a vault', async () => {
  const { add, zipOf, folderOf, git, vaultPath, write, folder } = await start()
  await write('secret.md', 'A secret.')
  const before = git('rev-parse', 'HEAD')
  const main = { 'SKILL.md': skill('tea') }
  const many = Array.from({ length: 200 }, (_, at) => [`${at}.txt`, ''])
  const hardLinked = folderOf(main)
  linkSync(vaultPath('secret.md'), join(hardLinked, 'secret.md'))

  const sources = [
    [vaultPath(), 'fenced'],
    [hardLinked, 'fenced'],
    [join(folder, 'nowhere'), 'not_found'],
    [folderOf({ 'a.md': '' }), 'invalid_input'],
    [folderOf({ 'SKILL.md': skill('../core') }), 'invalid_input'],
    [folderOf({ ...main, 'a.py': '', 'a.py.md': '' }), 'invalid_input'],
    [folderOf({ ...main, 'what?.txt': '' }), 'invalid_input'],
    [join(folderOf({ 'a.zip': 'Not a ZIP.' }), 'a.zip'), 'invalid_input'],
    [await zipOf({ 'a/SKILL.md': skill('a'), 'b/SKILL.md': skill('b') }), 'invalid_input'],
    [await zipOf({ ...main, zeros: Buffer.alloc(3e6) }), 'too_large'],
    [await zipOf({ ...main, ...Object.fromEntries(many) }), 'too_large'],
  ]
  for (const [path, code] of sources) await expect(add(path), path).rejects.toMatchObject({ code })
  expect(git('rev-parse', 'HEAD')).toBe(before)

  const linked = folderOf(main)
  symlinkSync(vaultPath('secret.md'), join(linked, 'secret.md'))
  expect(await add(linked)).toMatchObject({ files: ['SKILL.md'], skipped: [{ what: 'secret.md' }] })
})

test('any file comes out of its note as it went in', () => {
  const texts = fc
    .array(fc.constantFrom('`', '```', '\n', '\r', '---', ' ', 'é', '\ufeff'))
    .map((parts) => parts.join(''))
  fc.assert(
    fc.property(fc.oneof(texts, fc.uint8Array({ maxLength: 400 })), (given) => {
      const content = Buffer.from(given)
      expect(unwrap('id', wrap('a.sh', content).bytes)).toEqual(content)
    }),
    { numRuns: 500 },
  )
  expect(() => unwrap('id', Buffer.from('---\nskill_file: text\n---\n```\necho'))).toThrow(
    'code block',
  )
})

test('many skills keep to their share of the prompt', () => {
  const skills = (count) =>
    Array.from({ length: count }, (_, at) => ({
      name: `s${at}`,
      description: `<note> ${'word '.repeat(150)}`,
    }))
  expect(listSkills(skills(10), 5000).listed).toHaveLength(10)
  const { text } = listSkills(skills(1000), 5000)
  expect(tokensIn(text)).toBeLessThan(560)
  expect(text).toMatch(/^[^<]*There are more/)
})

test('a skill that a person deletes leaves the prompts of a conversation that had loaded it', async () => {
  const { write, call, model, talkTo } = await startHousehold()
  const { id, revision } = await write('skills/tea/SKILL.md', skill('tea'))
  const talk = await talkTo()
  model.script({ calls: [{ name: 'Skill', input: { name: 'tea' } }] })
  model.always('Done.')
  const isSent = async () => {
    await talk.say('Tea, please.')
    return JSON.stringify(model.requests.at(-1).body).includes('Warm the pot')
  }

  expect(await isSent()).toBe(true)
  await call('notes.delete', { id, expectedRevision: revision })
  expect(await isSent()).toBe(false)
})
