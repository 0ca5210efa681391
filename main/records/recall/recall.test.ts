import { renameSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { openStore } from '../../base/store/index.ts'

const idsOf = ({ hits }) => hits.map(({ id }) => id.replace('soul://fern/', ''))

test('a passage deep in a long note is found, and a date in the question picks the day', async () => {
  let now = new Date(2030, 0, 10, 12)
  const { call, write } = await startHousehold({ now: () => now })
  const filler = 'The weather held and nothing else happened at all.\n'.repeat(300)
  await write('long.md', `${filler}The spare key is under the blue pot.\n${filler}`)
  await write('scattered.md', `A spare tyre.\n${filler}A key change.\n${filler}A blue day.`)
  await write('journal/2029-03-04.md', 'Dinner was soup.')
  await write('a.md', '---\ndate: 2029-07-20\n---\nDinner was fish.')
  await write('b.md', 'Dinner was pie.')
  now = new Date(2030, 0, 31, 12)
  await write('c.md', 'Dinner was rice.')
  now = new Date(2030, 1, 1, 12)
  const first = async (query) => (await call('recall.search', { query })).hits[0]

  expect(await first('where is the spare blue key?')).toMatchObject({
    id: 'soul://fern/long.md',
    passage: expect.stringContaining('under the blue pot'),
  })
  expect((await first('dinner on 4 March 2029')).id).toBe('soul://fern/journal/2029-03-04.md')
  expect((await first('dinner last July')).id).toBe('soul://fern/a.md')
  expect(await first('what about yesterday?')).toMatchObject({ day: '2030-01-31', matched: 'date' })

  await call('index.rebuild', { wait: true })
  expect((await first('dinner three weeks ago')).id).toBe('soul://fern/b.md')
})

test('what was said is found by its person and its agent alone, until it is deleted', async () => {
  const { call, as, model, talkTo, addPerson } = await startHousehold()
  await call('agents.create', { name: 'Moss' })
  const ben = await addPerson('Ben')
  const talk = await talkTo()
  model.script('Tulips, I think.', 'Ferns like shade.')
  await talk.say('What shall I plant by the gate?')
  const query = { query: 'tulips' }

  expect((await as('Fern')('recall.search', query)).hits).toMatchObject([
    { kind: 'conversation', id: talk.id, passage: expect.stringContaining('Fern: Tulips') },
  ])
  await talk.say('And under the walnut?')
  expect((await call('recall.search', { query: 'walnut' })).hits).toMatchObject([
    { messageId: (await talk.messages())[2].id, revision: '4' },
  ])
  expect(idsOf(await as('Moss')('recall.search', query))).toEqual([])
  expect(idsOf(await ben.call('recall.search', query))).toEqual([])
  expect(idsOf(await call('notes.search', query))).toEqual([])

  await call('conversations.delete', { id: talk.id })
  expect(idsOf(await call('recall.search', query))).toEqual([])
  expect(await call('index.status')).toMatchObject({ conversations: 0, unread: 0 })
})

test('words that a caller cannot see have no say in the order', async () => {
  const { call, write, addPerson } = await startHousehold()
  await write('a.md', 'quince')
  await write('b.md', 'medlar')
  await write('c.md', 'medlar')
  const order = async () => idsOf(await call('notes.search', { query: 'a quince or medlar' }))
  const before = await order()

  const ben = await addPerson('Ben')
  const { vault } = await ben.call('agents.create', { name: 'Moss' })
  for (const name of 'defgh') {
    await ben.call('notes.write', { id: `soul://${vault}/${name}.md`, text: 'quince' })
  }
  expect([before, await order()]).toEqual(Array(2).fill(['a.md', 'c.md', 'b.md']))
})

test('a read that was not validated stays due, and so does a vault that cannot be read', async () => {
  const { call, write, home, restart, vaultPath } = await startHousehold()
  const label = (text) =>
    restart(() => {
      const store = openStore(home)
      store.run("UPDATE vaults SET unvalidated = ? WHERE name = 'fern'", text)
      store.close()
    })
  const id = 'soul://fern/a.md'

  await label('It is behind its remote.')
  const { revision } = await write('a.md', 'olives')
  expect(await call('index.settle')).toEqual({ left: [{ id, why: 'It is behind its remote.' }] })
  expect(await call('notes.search', { query: 'olives' })).toMatchObject({
    hits: [{ revision, unvalidated: 'It is behind its remote.' }],
    notices: [expect.stringContaining('out of date'), expect.stringContaining('keywords only')],
  })
  await label(null)
  expect(await call('index.settle')).toEqual({ left: [] })
  expect(await call('index.read', { id })).toEqual({ revision, passages: 1, embeddedBy: [] })

  renameSync(vaultPath(), `${vaultPath()}-away`)
  const { problems } = await call('index.rebuild', { wait: true })
  expect(problems).toMatchObject([{ code: 'vault_unavailable' }])
  expect((await call('index.settle')).left).toContainEqual({ id, why: problems[0].message })

  renameSync(`${vaultPath()}-away`, vaultPath())
  expect(await call('index.settle')).toEqual({ left: [] })
  expect(idsOf(await call('notes.search', { query: 'olives' }))).toEqual(['a.md'])

  await restart(() => rmSync(vaultPath('.git/objects', revision.slice(0, 2), revision.slice(2))))
  await call('index.rebuild')
  expect((await call('index.settle')).left).toEqual([
    { id, why: expect.stringContaining(revision) },
  ])
})
