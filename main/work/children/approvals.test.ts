import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { outcome, startFamily, talk } from '../../../e2e/support/family.ts'

const writing = (file_path) => ({
  calls: [{ name: 'Write', input: { file_path, content: 'new' } }],
})

async function asked(person) {
  return (await person.call('inbox.list')).items[0]
}

test("only an adult's passcode allows a child's approval, after a restart too", async () => {
  const { kim, pip, model, addPerson, restart, call, home } = await startFamily()
  await addPerson('Sam', 'adult', 'open sesame')
  model.script(writing('poem.txt'), 'Done.')
  const chat = await talk(kim, 'Pip')
  await chat.say('Write it')
  await restart()

  const { id, needsAdult } = await asked(kim)
  const allow = (adult?) =>
    kim.call('inbox.answer', { id, answer: 'allow', grant: 'always', adult })
  expect(needsAdult).toBe(true)
  expect(await outcome(allow())).toBe('forbidden')
  expect(await outcome(allow({ name: 'Sam', passcode: 'a guess' }))).toBe('forbidden')
  expect(existsSync(join(pip.workspace, 'poem.txt'))).toBe(false)

  await allow({ name: 'Sam', passcode: 'open sesame' })
  expect((await chat.wait()).state).toBe('done')
  expect(readFileSync(join(pip.workspace, 'poem.txt'), 'utf8')).toBe('new')
  expect((await chat.blocks('tool_result'))[0].summary).toMatch(/\(allowed by Sam\)$/)
  for (const file of [home.database, `${home.database}-wal`, home.log].filter(existsSync))
    expect(readFileSync(file).includes('open sesame')).toBe(false)

  const { grants } = await call('children.grants', { name: 'Kim' })
  await call('children.revokeGrant', { name: 'Kim', id: grants[0].id })
  expect(await kim.call('grants.list')).toEqual({ grants: [] })
})

test('adults answer from their own inbox, where nothing leads to the conversation', async () => {
  const house = await startFamily()
  const { kim, model, call } = house
  const sibling = await house.addPerson('Lou', 'child')
  model.script(writing('a.txt'), writing('b.txt'), 'Never mind.')
  const chat = await talk(kim, 'Pip')
  const heard = house.nextEvent('inbox.changed')
  await chat.say('SECRET wish')
  await heard

  const item = await asked(house)
  expect(item).toMatchObject({ person: 'Kim', agent: 'Pip' })
  expect(JSON.stringify([item, await call('inbox.read', { id: item.id })])).not.toMatch(
    new RegExp(`SECRET|${chat.id}`),
  )
  expect(await outcome(sibling.call('inbox.read', { id: item.id }))).toBe('not_found')

  await call('inbox.answer', { id: item.id, answer: 'deny', note: 'Not now' })
  await chat.wait()
  await kim.call('inbox.answer', { id: (await asked(kim)).id, answer: 'deny' })
  await chat.wait()
  expect((await chat.blocks('tool_result')).map(({ error }) => error.message)).toEqual([
    'Ada denied this, saying: Not now',
    'Kim denied this.',
  ])
  expect(await house.inbox()).toEqual([])
})

test("a guest's yes covers their workspace, and their card shows no file beyond it", async () => {
  const house = await startFamily('guest')
  const { kim, model, folder } = house
  const diary = join(folder, 'diary.txt')
  writeFileSync(diary, 'SECRET')
  model.script(writing('mine.txt'), writing(diary))
  const chat = await talk(kim, 'Pip')
  await chat.say('Go')

  expect(await house.inbox()).toEqual([])
  await kim.call('inbox.answer', { id: (await asked(kim)).id, answer: 'allow' })
  expect((await chat.wait()).state).toBe('waiting')

  const { id } = await asked(kim)
  expect(JSON.stringify(await kim.call('inbox.read', { id }))).not.toContain('SECRET')
  expect(await outcome(kim.call('inbox.answer', { id, answer: 'allow' }))).toBe('forbidden')
  expect(await house.inbox()).toMatchObject([{ id, person: 'Kim', target: diary }])
})
