import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startChange } from '../../../e2e/support/changing.ts'
import { put, texts } from '../../../e2e/support/shop.ts'
import { covers, problemOf, termsOf } from './plan-terms.ts'

const failsWith = (attempt, code) => expect(attempt).rejects.toMatchObject({ code })

test("a plan's lists give its paths and criteria, and what is unclear is refused", () => {
  const plan = [
    '### Files to touch\n* `a b.ts`, `./c.ts`: uses `cart.total`\n- src/**/*.css (styles)',
    '```\n## Acceptance criteria\n- In a block\n```',
    '**Acceptance criteria**\n1. [ ] It builds\n   on Linux.\n   - Check: `make`\n2. It reads well.',
  ].join('\n')

  expect(termsOf(plan)).toEqual({
    paths: ['a b.ts', 'c.ts', 'src/**/*.css'],
    criteria: [{ text: 'It builds on Linux.', command: 'make' }, { text: 'It reads well.' }],
  })
  expect(['src/a.css', 'src/x/a.css', 'a.css'].map((it) => covers('src/**/*.css', it))).toEqual([
    true,
    true,
    false,
  ])
  expect(['docs/a', 'docs2/a'].map((it) => covers('docs', it))).toEqual([true, false])

  const problem = (list) => problemOf(termsOf(`## Acceptance criteria\n${list}`))
  expect(problem('')).toMatch('no list')
  expect(problem('- Same\n- Same')).toMatch('twice')
  expect(problem('- Two. Check: `a` Check: `b`')).toMatch('one check')
})

test('stages go in order, an edit makes what follows stale, and criteria follow the plan', async () => {
  const { act, call, approve, plan, writeStage, stageOf, states, claims } = await startChange()
  await failsWith(writeStage('outline', 'Too soon'), 'out_of_order')
  await failsWith(act('makePacket'), 'out_of_order')
  await plan()
  expect(await claims()).toMatchObject([{ text: 'The cart counts in cents.', status: 'unknown' }])
  await act('makePacket')

  const brief = await stageOf('brief')
  await call('notes.append', { id: brief.note, text: 'And in yen.' })
  expect(await states()).toEqual(['draft', 'stale', 'stale'])
  expect((await act('packet')).outdated).toEqual([expect.stringMatching('has changed')])
  await failsWith(act('launch', { client: 'claude-code' }), 'pack_stale')
  await failsWith(act('approve', { stage: 'brief', revision: brief.revision }), 'revision_conflict')
  await failsWith(approve('outline'), 'out_of_order')

  await approve('brief')
  await writeStage('outline', 'Whole numbers, in any currency.')
  await approve('outline')
  expect(await states()).toEqual(['approved', 'approved', 'stale'])
  await writeStage('plan', 'No criteria')
  await failsWith(approve('plan'), 'invalid_input')
  await writeStage('plan', '## Acceptance criteria\n- Yen look right.')
  const { lineage, step } = await approve('plan')

  expect(step).toBe('packet')
  expect((await claims()).map(({ text }) => text)).toEqual(['Yen look right.'])
  const current = lineage.filter(({ isCurrent }) => isCurrent)
  expect(current.map(({ title }) => title)).toEqual(['Brief 2', 'Outline 2', 'Plan 3'])
  const { note: id, revision } = lineage[0]
  expect((await call('notes.read', { id, revision })).text).not.toContain('yen')

  await act('delete')
  expect([await claims(), (await call('packs.list')).packs]).toEqual([[], []])
})

test("an agent drafts under its own name and the project's rules, and decides nothing", async () => {
  const { act, as, call, id, model, approve, writeStage, stageOf, states } = await startChange()
  const scope = { kind: 'project', name: 'shop' }
  await call('decisions.add', { scope, text: 'Prices are stored as integers.' })
  await writeStage('brief', texts.brief)
  await approve('brief')

  model.script('```markdown\nKeep whole numbers.\n```')
  await act('draft', { stage: 'outline', wishes: 'Be brief.' })
  const asked = JSON.stringify(model.requests.at(-1).body)
  for (const words of [texts.brief, 'Be brief.', 'stored as integers'])
    expect(asked).toContain(words)
  const { note, text, revision } = await stageOf('outline')
  expect(text).toBe('Keep whole numbers.')
  expect((await call('notes.history', { id: note })).entries[0].author).toBe('Fern')

  model.script({ status: 401 })
  await failsWith(act('draft', { stage: 'outline' }), 'provider_unauthorized')

  const fern = as('Fern')
  await fern('changes.write', { id, stage: 'outline', text: 'Again.', expectedRevision: revision })
  for (const method of ['approve', 'review', 'commit', 'push', 'launch'])
    await failsWith(fern(`changes.${method}`, { id, stage: 'outline', revision }), 'forbidden')
  expect(await states()).toEqual(['approved', 'draft', 'empty'])

  await call('agents.create', { name: 'Moss' })
  await failsWith(as('Moss')('changes.read', { id }), 'not_found')
})

test('a packet keeps to its budget, holds what binds, and loses what is erased', async () => {
  const { act, call, plan, shop, write, read } = await startChange()
  const scope = { kind: 'project', name: 'shop' }
  await call('invariants.add', {
    scope,
    text: 'No floats.',
    rule: { on: 'text', words: ['float'] },
  })
  await call('rejections.add', { scope, idea: 'A decimal library', reason: 'Too heavy' })
  await call('facts.add', { agent: 'Fern', text: 'Robin is allergic to walnuts.' })
  const { id: note } = await write('till.md', 'The till opens with the code 48151623.')
  put(shop.path, 'long.txt', 'many words '.repeat(3000))
  await plan()

  const { packets } = await act('makePacket', { budget: 2000, sources: ['long.txt', note] })
  const { markdown } = await act('packet')
  for (const words of [
    texts.plan,
    texts.brief,
    'No floats.',
    'Too heavy',
    'checked by: grep',
    '48151623',
  ])
    expect(markdown).toContain(words)
  expect(markdown).not.toContain('walnuts')
  expect(packets[0].tokens).toBeLessThanOrEqual(2000)
  expect(packets[0].leftOut).toEqual([expect.stringMatching('long.txt')])

  await call('rejections.add', { scope, idea: 'Rounding at the end' })
  expect((await act('packet')).outdated).toEqual(['Something new has been decided.'])

  await act('submit', { report: 'Done.\nThe till opens with the code 48151623.' })
  await call('notes.delete', { id: note, expectedRevision: (await read('till.md')).revision })
  const { confirmation } = await call('forgetting.preview', { id: note })
  await call('forgetting.erase', { id: note, confirmation })
  expect((await act('packet')).markdown).toBeNull()
  expect((await act('result')).report).toBe('Done.\n[erased]')

  await plan(`${'A long step. '.repeat(600)}\n${texts.plan}`)
  await failsWith(act('makePacket', { budget: 1000 }), 'too_large')
})

test('no packet quotes a file of secrets, by any path', async () => {
  const { act, plan, shop } = await startChange()
  const secrets = ['.env', 'deploy/site.pem', '.aws/config', '../id_rsa']
  for (const name of [...secrets, '.env.example']) put(shop.path, name, 'KEY=hunter22')
  symlinkSync('.env', join(shop.path, 'settings.txt'))
  await plan()

  for (const name of [...secrets, 'settings.txt', 'src/../.env', join(shop.path, '.env')])
    await expect(act('makePacket', { sources: [name] })).rejects.toThrow('keys or passwords')
  expect((await act('makePacket', { sources: ['.env.example'] })).packets).toHaveLength(1)
})

test('a folder with no repository, no commit, or a .git that leads to a vault gets no packet', async () => {
  const { act, plan, shop, vaultPath } = await startChange()
  await plan()
  const dotGit = join(shop.root, '.git')

  rmSync(dotGit, { recursive: true })
  await expect(act('makePacket')).rejects.toMatchObject({
    code: 'no_repository',
    remedy: expect.stringContaining('git init'),
  })
  put(shop.root, '.git', `gitdir: ${vaultPath('.git')}\n`)
  await failsWith(act('makePacket'), 'fenced')

  rmSync(dotGit)
  shop.git('init', '-q')
  await expect(act('makePacket')).rejects.toThrow('has no commit')
  shop.git('add', '.')
  shop.git('commit', '-qm', 'Begin')
  expect((await act('makePacket')).step).toBe('result')
})
