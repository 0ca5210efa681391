import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { byWords, useScriptedEmbedder } from '../../../e2e/support/scripted-embedder.ts'
import { shelfOf } from './shelves.ts'
import { createEmbedderChoice } from './embedders.ts'
import { openReader } from '../../base/store/index.ts'

const synonyms = byWords([['dog', 'hound', 'puppy']])
const id = 'soul://fern/pets.md'

test('meaning finds other words, and each revision is embedded once by each model', async () => {
  const household = await startHousehold()
  const { call, write } = household
  const embedder = await useScriptedEmbedder(household, synonyms)
  const chatter = Array.from({ length: 1500 }, (_, number) => `Entry ${number} `.repeat(9))
  await write('chatter.md', chatter.join('\n'))
  const first = await write('pets.md', 'Puppy')
  const search = (mode?) => call('notes.search', { query: 'hound', mode })

  expect(await search()).toMatchObject({ mode: 'keyword', notices: [expect.stringMatching(/yet/)] })
  expect(await call('index.settle')).toEqual({ left: [] })
  const found = await search()
  expect(found).toMatchObject({ mode: 'hybrid', notices: [] })
  expect(found.hits[0]).toMatchObject({ id, matched: 'meaning' })
  expect(await search('keyword')).toMatchObject({ mode: 'keyword', hits: [], notices: [] })

  embedder.requests.length = 0
  await call('notes.append', { id: 'soul://fern/chatter.md', text: 'One more.' })
  const { revision } = await write('pets.md', 'Goldfish', first.revision)
  expect(await call('index.read', { id })).toMatchObject({ revision, embeddedBy: [] })
  await call('index.settle')
  expect(embedder.texts()).toHaveLength(2)
  expect((await search()).hits.filter((hit) => hit.revision === first.revision)).toEqual([])

  const before = await call('index.read', { id })
  await useScriptedEmbedder(household, byWords([], 64), { model: 'other' })
  expect((await call('index.read', { id })).due).toMatch(/not been embedded/)
  await call('index.settle')
  const after = await call('index.read', { id })
  expect([before.embeddedBy.length, after.embeddedBy.length]).toEqual([1, 1])
  expect(after.embeddedBy).not.toEqual(before.embeddedBy)
  expect((await search()).mode).toBe('hybrid')
})

test('a server that fails leaves notes due with the cause, and search says so', async () => {
  const household = await startHousehold()
  const { call, write } = household
  const embedder = await useScriptedEmbedder(household, synonyms)
  await call('index.settle')
  await write('pets.md', 'Puppy')

  embedder.meddle(() => [400, { error: { message: 'The model is asleep' } }])
  expect((await call('index.settle')).left).toEqual([{ id, why: expect.stringMatching(/asleep/) }])
  expect(await call('index.status')).toMatchObject({ unembedded: 1, problems: [{}] })
  expect(await call('notes.search', { query: 'puppy' })).toMatchObject({
    hits: [{ id }],
    mode: 'keyword',
    notices: expect.arrayContaining([expect.stringMatching(/only keywords.*asleep/)]),
  })

  embedder.meddle()
  expect(await call('index.settle')).toEqual({ left: [] })
  expect(await call('index.status')).toMatchObject({ unembedded: 0, problems: [] })
})

test("nobody's words go to another person's server, nor a local agent's to the internet", async () => {
  const { call, write, set, addPerson, home } = await startHousehold()
  const ben = await addPerson('Ben')
  const embedder = await useScriptedEmbedder(ben)
  await write('pets.md', 'Puppy')
  await call('notes.write', { id: 'soul://shared/bins.md', text: 'Tuesday' })
  await call('index.settle')
  await call('notes.search', { query: 'puppy' })
  expect(embedder.texts().join()).toMatch(/Tuesday/)
  expect(embedder.texts().join()).not.toMatch(/puppy/i)

  const reader = openReader(home.database)
  const fern = reader.one("SELECT id, person_id, agent_id FROM vaults WHERE name = 'fern'")
  const choice = createEmbedderChoice(reader, {
    embedderFor: () => ({ id: 'far', locality: { place: 'internet' } }),
    localEmbedder: () => ({ id: 'here', locality: { place: 'computer' } }),
  })
  const caller = { person: { id: fern.person_id }, agent: { id: fern.agent_id } }
  const readers = () =>
    [choice.ofShelf(shelfOf(fern.id, 'conversation')), choice.ofCaller(caller)].map((models) =>
      models.map((model) => model.id),
    )
  expect(readers()).toEqual([['far'], ['far', 'here']])
  await set({ localOnly: true })
  expect(readers()).toEqual([['here'], ['here']])
  reader.close()
})
