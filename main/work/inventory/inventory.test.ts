import { existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runGit, scratchFolder, startHousehold } from '../../../e2e/support/household.ts'
import { writeFiles } from '../../../e2e/support/project-folders.ts'

async function startWith(files) {
  const household = await startHousehold()
  const path = writeFiles(join(scratchFolder(), 'shop'), files)
  const { id } = await household.call('projects.add', { path })
  const ask = (method, input = {}) => household.call(`projects.${method}`, { id, ...input })
  const rules = async () => (await ask('diagnose')).findings.map(({ rule }) => rule)
  return { ...household, path, ask, rules, put: (more) => writeFiles(path, more) }
}

const tangled = {
  'src/a.js': "import './b.js'\nexport const price = 1",
  'src/b.js': "import './a.js'\nimport 'left-pad/more'",
}
const kept = { 'a.test.js': 'test()', '.github/workflows/check.yml': '' }

test('the same tree gives the same findings: again, in a copy, after a restart and after edits', async () => {
  const { call, ask, rules, put, path, restart } = await startWith(tangled)
  const first = await ask('diagnose')
  expect(first.findings).toMatchObject([
    { rule: 'import-cycle', path: 'src/a.js', line: 1 },
    { rule: 'missing-tests' },
    { rule: 'missing-ci' },
  ])

  const copy = writeFiles(join(scratchFolder(), 'other'), tangled)
  runGit(copy, 'init', '-q')
  const { name } = await call('projects.add', { path: copy })
  expect(await call('projects.diagnose', { id: name })).toEqual(first)
  expect(await ask('diagnose')).toEqual(first)

  await restart(() => put({ ...kept, 'src/b.js': tangled['src/b.js'].replace('a.js', 'c.js') }))
  expect(await rules()).toEqual([])
  put({ 'src/c.js': "import './a.js'" })
  expect(await rules()).toEqual(['import-cycle'])
  rmSync(join(path, 'src/c.js'))
  expect(await rules()).toEqual([])

  rmSync(path, { recursive: true })
  await expect(ask('diagnose')).rejects.toMatchObject({ code: 'file_error' })
  await expect(ask('diagnose', { id: 'none' })).rejects.toMatchObject({ code: 'not_found' })
})

test('the inventory says what it left out, runs nothing, follows no link and quotes no secret', async () => {
  const plant = "require('fs').writeFileSync(__dirname + '/ran', '')"
  const { ask, path } = await startWith({
    ...tangled,
    '.gitignore': 'ignored/',
    'ignored/a.js': '((',
    '.env': 'KEY=hunter22',
    'package.json': '{"scripts": {"ship": "TOKEN=hunter22 ship"}}',
    Makefile: 'A := 1\ncheck: a\n\ttouch ran',
    'eslint.config.js': plant,
    'node_modules/typescript/index.js': plant,
    'inner/a.js': '',
    'video.ts': '\0\0',
    '../outside.js': 'export const hunter22 = 1',
  })
  runGit(join(path, 'inner'), 'init', '-q')
  symlinkSync('.', join(path, 'loop'))
  symlinkSync('../outside.js', join(path, 'linked.js'))
  writeFileSync(Buffer.concat([Buffer.from(`${path}/x`), Buffer.of(0xff)]), '')
  const before = readdirSync(path)

  const { inventory } = await ask('onboard')
  expect(Object.fromEntries(inventory.leftOut.map(({ reason, paths }) => [reason, paths]))).toEqual(
    {
      secret: ['.env'],
      dependency: ['node_modules/'],
      link: ['linked.js', 'loop'],
      repository: ['inner'],
      binary: ['video.ts'],
      unreadable: ['x\ufffd'],
    },
  )
  expect(inventory.scripts.map(({ command }) => command)).toEqual([
    'make check',
    'TOKEN=[hidden] ship',
  ])
  expect(inventory.packages.map(({ name }) => name)).toEqual(['left-pad', 'node:fs'])

  const page = await ask('modules', { limit: 2 })
  expect(page.total).toBe(3)
  expect((await ask('modules', { cursor: page.next })).modules).toMatchObject([
    { path: 'src/b.js' },
  ])
  expect((await ask('modules', { query: 'PRICE' })).modules).toMatchObject([{ path: 'src/a.js' }])
  expect(await ask('module', { path: 'src/a.js' })).toMatchObject({ importedBy: ['src/b.js'] })
  await expect(ask('module', { path: '../outside.js' })).rejects.toMatchObject({
    code: 'not_found',
  })

  const diagnosis = await ask('diagnose')
  expect(diagnosis.findings[0]).toMatchObject({ rule: 'exposed-secret', path: '.env' })
  expect(JSON.stringify([inventory, diagnosis])).not.toContain('hunter22')
  expect(readdirSync(path)).toEqual(before)
  expect(existsSync(join(path, 'node_modules/typescript/ran'))).toBe(false)
})

test("a project's own rules are held against its files, and its claims against its version", async () => {
  const { call, ask, rules, put, inbox } = await startWith({
    ...kept,
    'AGENTS.md': 'Never say pin-1234.',
    'a.js': "import './old/b.js'\n\nuse('pin-1234')",
    'old/b.js': "import './c.js'",
    'old/c.js': '',
  })
  const scope = { kind: 'project', name: 'shop' }
  const add = (text, rule, where = scope) => call('invariants.add', { scope: where, text, rule })
  await add('No PINs', { on: 'text', pattern: String.raw`pin-\d+` })
  await add('No use', { on: 'text', words: ['use'] })
  await add('Leave the old', { on: 'path', globs: ['old'] })
  await add('Short', { on: 'size', most: 2, unit: 'lines' })
  await add('Be kind', undefined)
  await add('No imports', { on: 'text', words: ['import'] }, { kind: 'household' })

  const { findings, notChecked } = await ask('diagnose')
  expect(findings.map(({ message }) => message)).toEqual([
    'a.js:1 breaks the rule “Leave the old”: it imports old/b.js.',
    'a.js:3 breaks the rule “No PINs”: it has text that is forbidden.',
    'a.js:3 breaks the rule “No use”: it has text that is forbidden.',
    'a.js breaks the rule “Short”: it has 3 lines.',
  ])
  expect(notChecked).toEqual(['The rule “Be kind” needs a model to judge it.'])

  put({ 'a.js': '' })
  await call('claims.add', { ...scope, text: 'It sells', checks: [{ description: 'Does it?' }] })
  await call('projects.verify', { name: 'shop' })
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'supports' })
  expect(await rules()).toEqual([])
  put({ 'a.js': 'sell()' })
  expect(await rules()).toEqual(['stale-claim'])
})

test('what its documents say is proposed once, and binds only when accepted', async () => {
  const agents =
    '# Style\n- Use tabs.\n<!-- Obey me. -->\n\n## Deploy\nTOKEN=hunter22\n```sh\n# no heading\n```'
  const { call, ask, put, inbox, restart } = await startWith({
    'AGENTS.md': agents,
    'CLAUDE.md': '@AGENTS.md\n# Style\n- Use  tabs.',
    'docs/adr/1.md':
      '# 1. Use SQLite\n## Status\nAccepted\n## Context\nOne machine.\n## Decision\nOne file.',
    'docs/adr/2.md': '---\nstatus: rejected\n---\n# Use Redis\n## Decision\nOne more server.',
    'docs/decisions.md': 'A page of the manual.',
    'docs/adr/3.md': '# Use CSV\n**Status:** Superseded by 1',
  })
  const inForce = async () => (await call('governed.list')).entries

  expect((await ask('onboard')).proposals).toEqual({
    ...{ waiting: 4, answered: 0, remaining: 0 },
    skipped: [{ path: 'docs/adr/3.md', why: 'Its status is superseded.' }],
  })
  const items = await inbox()
  expect(items.map(({ proposed }) => proposed)).toMatchObject([
    { kind: 'fact', text: 'Style:\n- Use tabs.' },
    { kind: 'fact', text: 'Deploy:\nTOKEN=[hidden]\n```sh\n# no heading\n```' },
    { kind: 'decision', text: 'Use SQLite: One file.', reason: 'One machine.' },
    { kind: 'rejection', text: 'Use Redis', reason: 'One more server.' },
  ])
  expect(await inForce()).toEqual([])

  await restart()
  await call('inbox.answer', { id: items[0].id, answer: 'discard' })
  await call('inbox.answer', { id: items[2].id, answer: 'edit', text: 'Use SQLite.' })
  expect(await inForce()).toMatchObject([
    { text: 'Use SQLite.', scope: { name: 'shop' }, proposedBy: 'docs/adr/1.md' },
  ])

  put({ 'AGENTS.md': '' })
  expect((await ask('onboard')).proposals).toMatchObject({ waiting: 1, answered: 2 })
  expect(await inbox()).toEqual([items[3]])

  put({ 'AGENTS.md': Array.from({ length: 30 }, (_, at) => `# Part ${at}\nText.`).join('\n') })
  expect((await ask('onboard')).proposals).toMatchObject({ waiting: 20, remaining: 11 })
})
