import { expect, onTestFinished, test } from 'vitest'
import { requestVectors } from '../main/models/encoders/embedding-server.ts'
import { startHousehold } from './support/household.ts'
import { byWords, startScriptedEmbedder, useScriptedEmbedder } from './support/scripted-embedder.ts'

test("a person's server is tested when chosen, and gets nobody else's words", async () => {
  const household = await startHousehold()
  const { call, write } = household
  const ben = await household.addPerson('Ben')
  const { vault } = await ben.call('agents.create', { name: 'Moss' })
  const secret = { id: `soul://${vault}/library/a.md`, text: 'A surprise.', expectedRevision: null }
  await ben.call('notes.write', secret)
  await write('library/car.md', 'Volvo')
  const embeddedBy = async () => {
    await call('index.settle')
    return (await call('index.read', { id: 'soul://fern/library/car.md' })).embeddedBy
  }

  const vectorOf = byWords([['automobile', 'volvo']])
  const embedder = await useScriptedEmbedder(household, vectorOf, { model: 'nomic-embed-text' })
  const first = await embeddedBy()
  const { hits } = await call('notes.search', { query: 'automobile' })

  expect(hits[0].id).toBe('soul://fern/library/car.md')
  expect(embedder.texts().at(-1)).toBe('search_query: automobile')
  expect(embedder.texts().join()).not.toContain('surprise')
  expect(await ben.call('encoders.list')).toMatchObject({ server: null })

  const choice = { baseUrl: `${embedder.baseUrl}/embeddings`, model: 'nomic-embed-text' }
  await call('encoders.useServer', choice)
  expect(await embeddedBy()).toEqual(first)
  await call('encoders.useServer', { ...choice, passagePrefix: '' })
  expect(await embeddedBy()).not.toEqual(first)

  embedder.meddle(() => [404, { error: { message: 'no such model' } }])
  await expect(call('encoders.useServer', { ...choice, model: 'x' })).rejects.toThrow(/no such/)
  const withKey = { ...choice, baseUrl: `${embedder.baseUrl}?key=1` }
  await expect(call('encoders.useServer', withKey)).rejects.toThrow(/could hold a key/)
  expect((await call('encoders.list')).server).toMatchObject({
    model: 'nomic-embed-text',
    locality: { place: 'computer' },
  })
  expect(await call('encoders.leaveServer')).toMatchObject({ server: null })
})

test('a provider lends its key, until it moves or is no longer shared, and not to a child', async () => {
  const embedder = await startScriptedEmbedder()
  onTestFinished(embedder.close)
  const { baseUrl } = embedder
  const { call, addPerson, model } = await startHousehold({
    provider: { baseUrl, apiKey: 'k-1234' },
  })
  const [{ id }] = (await call('providers.list')).providers
  const [ben, cleo] = [await addPerson('Ben'), await addPerson('Cleo', 'child')]
  const choice = { providerId: id, model: 'embedder' }
  const problem = async () => (await ben.call('encoders.list')).server.problem?.message

  await expect(cleo.call('encoders.useServer', choice)).rejects.toMatchObject({ code: 'forbidden' })
  await ben.call('encoders.useServer', choice)
  expect(embedder.requests).toMatchObject([{ model: 'embedder', authorization: 'Bearer k-1234' }])
  expect(await ben.call('index.status')).toMatchObject({ embedder: 'embedder on Scripted' })

  await call('providers.update', { id, baseUrl: model.baseUrl, apiKey: 'k-5678' })
  expect(await problem()).toMatch(/has another address/)
  expect(await ben.call('index.status')).toMatchObject({ embedder: null })
  await call('providers.update', { id, private: true })
  expect(await problem()).toMatch(/no longer yours to use/)
})

test('vectors are asked for in batches, put in order, and refused by name if wrong', async () => {
  const embedder = await startScriptedEmbedder(({ length }) => [length, 1])
  onTestFinished(embedder.close)
  const provider = { name: 'Box', kind: 'openai-compatible', baseUrl: embedder.baseUrl }
  const ask = (texts, milliseconds = 30_000) =>
    requestVectors({ provider, key: null }, { model: 'm', texts, dimensions: 2, milliseconds })
  const lengthsOf = async (texts) => (await ask(texts)).map(([x, y]) => Math.round(x / y))
  const counts = Array.from({ length: 40 }, (_each, index) => index + 1)

  embedder.meddle((data) => ({ data: data.reverse() }))
  expect(await lengthsOf(counts.map((count) => 'x'.repeat(count)))).toEqual(counts)
  expect(embedder.requests.map(({ input }) => input.length)).toEqual([32, 8])
  expect(Math.hypot(...(await ask(['abc']))[0])).toBeCloseTo(1)

  const tooLarge = [500, { error: { message: 'input is too large to process' } }]
  embedder.meddle((_data, input) => (input.some(({ length }) => length > 600) ? tooLarge : null))
  expect(await lengthsOf(['ab', 'x'.repeat(2000)])).toEqual([2, 500])

  const all = (embedding) => (data) => ({ data: data.map(({ index }) => ({ index, embedding })) })
  for (const [meddling, cause] of [
    [(data) => ({ data: data.slice(1) }), /1 vector for 2 texts/],
    [([first]) => ({ data: [first, first] }), /numbered its vectors wrongly/],
    [all([NaN, 1]), /not numbers/],
    [all([0, 0]), /nothing but zeros/],
    [all([1, 2, 3]), /3 dimensions in place of 2/],
    [() => 'Welcome', /something other than embeddings/],
    [() => ({ error: { message: 'out of order' } }), /out of order/],
  ]) {
    embedder.meddle(meddling)
    await expect(ask(['a', 'b'])).rejects.toThrow(cause)
  }

  embedder.meddle(() => new Promise(() => {}))
  await expect(ask(['a'], 20)).rejects.toThrow(/did not answer/)
})
