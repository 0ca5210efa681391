import { expect, test } from 'vitest'
import { startSensing } from '../../../e2e/support/sensing.ts'

test('a person and an agent keep one list, whose notes feed its energy', async () => {
  const { call, use, read, write } = await startSensing()
  const add = (title, more = {}) => call('todos.add', { agent: 'Fern', title, ...more })
  const titles = async () => (await call('todos.list')).items.map(({ title }) => title)
  const energy = async () => (await call('felt.read', { agent: 'Fern' })).energy

  const twins = await Promise.all([add('Tax: form #4'), add('Tax: form #4')])
  expect(new Set(twins.map(({ id }) => id)).size).toBe(2)
  const poem = await use('todo', {
    action: 'add',
    text: 'Poem',
    generative: true,
    due: '2030-02-01',
  })
  expect(poem.change).toMatchObject({ kind: 'note', id: 'soul://fern/todos/poem.md' })
  await write('todos/by-hand.md', '---\r\ndone: true # long ago\r\n---\r\nThe body.\r\n')
  expect(await titles()).toEqual(['Poem', 'Tax: form #4', 'Tax: form #4', 'by hand'])
  expect(await energy()).toMatchObject({ generative: 1, consumptive: 2 })

  await use('todo', { action: 'done', text: 'poem' })
  await call('todos.update', { id: 'soul://fern/todos/by-hand.md', isDone: false })
  expect(await energy()).toMatchObject({ generative: 0, consumptive: 3 })
  expect((await read('todos/by-hand.md')).text).toBe(
    '---\r\ndone: false # long ago\r\nstatus: open\r\n---\r\nThe body.\r\n',
  )
  expect((await use('todo', { action: 'list' })).text).toMatch(
    /^by-hand: by hand \(consumptive\)\n/,
  )
})

test('bad input changes no note', async () => {
  const { call, use, write, git, runtime } = await startSensing()
  const { id } = await call('todos.add', { agent: 'Fern', title: 'Sweep' })
  const broken = await write('todos/broken.md', '---\nstatus: [open\n---\n')
  const other = await write('core/other.md', 'Tea.')
  await runtime().idle()
  const head = git('rev-parse', 'HEAD')

  for (const [method, input, code] of [
    ['todos.add', { agent: 'Fern', title: ' ' }, 'invalid_input'],
    ['todos.add', { agent: 'Fern', title: 'a\nstatus: done' }, 'invalid_input'],
    ['todos.add', { agent: 'Fern', title: 'Dust', due: '2030-02-30' }, 'invalid_input'],
    ['todos.update', { id, isDone: true, expectedRevision: other.revision }, 'revision_conflict'],
    ['todos.update', { id: broken.id, isDone: true }, 'invalid_input'],
    ['todos.update', { id: other.id, isDone: true }, 'not_found'],
  ])
    await expect(call(method, input), JSON.stringify(input)).rejects.toMatchObject({ code })
  for (const text of ['../core/other', 'missing', ''])
    expect((await use('todo', { action: 'done', text })).status, text).not.toBe('ok')
  expect(git('rev-parse', 'HEAD')).toBe(head)
})
