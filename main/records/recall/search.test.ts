import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'

async function withNotes(notes) {
  const household = await startHousehold()
  for (const [name, text] of Object.entries(notes)) await household.write(`m/${name}.md`, text)
  const search = async (query, more = {}) =>
    (await household.call('notes.search', { query, ...more })).hits
  const found = async (query, more = {}) =>
    (await search(query, more)).map(({ id }) => id.slice('soul://fern/m/'.length, -'.md'.length))
  return { ...household, search, found }
}

test('search ignores case and accents, and finds words in any script', async () => {
  const cases = {
    n1: ['Un CAFÉ crème à Zürich', 'cafe', 'CREME', 'zurich'],
    n2: ['Die Straße nach Łódź og København', 'strasse', 'lodz', 'kobenhavn'],
    n3: ['Зелёная Москва', 'москва', 'ЗЕЛЕНАЯ'],
    n4: ['Ο καφές είναι ζεστός', 'ΚΑΦΕΣ'],
    n5: ['明日は東京で寿司を食べます。', '東京', '寿司', '東京で寿司', '寿'],
    n6: ['我喜欢喝咖啡和Python编程', '咖啡', 'python', '我喜欢什么咖啡'],
    n7: ['서울에서 김치를 먹었다', '서울', '김치'],
    n8: ['ฉันชอบกินข้าวผัด', 'ข้าวผัด'],
    n9: ['أُحِبُّ القَهْوَة', 'القهوة'],
    n10: ['שָׁלוֹם עולם', 'שלום'],
    n11: ['मुझे किताब पसंद है', 'किताब'],
    n12: ['İSTANBUL ve ılık su', 'istanbul', 'ILIK'],
    n13: ['Ｆｕｌｌｗｉｄｔｈ “quoted”—dash 🐈', 'fullwidth', 'quoted', 'dash', '🐈'],
    n14: ["Robin's olives, ordered from ada@example.com", 'olive', 'robin’s', 'ada@example.com'],
  }
  const { found } = await withNotes(
    Object.fromEntries(Object.entries(cases).map(([name, [text]]) => [name, text])),
  )

  for (const [name, [, ...queries]] of Object.entries(cases)) {
    for (const query of queries) expect(await found(query), query).toEqual([name])
  }
  expect(await found('京都')).toEqual([])
})

test('any text is a query, and none of it is syntax', async () => {
  const { search, found } = await withNotes({ a: 'milk and honey' })
  const syntax = fc.constantFrom(
    '"',
    '*',
    '(',
    ')',
    ' OR ',
    ' NOT ',
    'NEAR(',
    'body:',
    '^',
    '-',
    '\0',
    '\ud800',
    "'",
    '\u0301',
  )

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(syntax, fc.string({ unit: 'binary' }))),
      fc.boolean(),
      async (parts, prefix) => {
        expect(await search(parts.join(''), { prefix })).toBeInstanceOf(Array)
      },
    ),
    { seed: 3, numRuns: 300 },
  )
  expect(await found('"milk" (honey*')).toEqual(['a'])
  expect(await found('milk '.repeat(200_000))).toEqual(['a'])
  expect(await found('')).toEqual([])
})

test('the best note comes first, with the words as they were written', async () => {
  const { search, found } = await withNotes({
    passing: `${'Nothing much happened. '.repeat(40)}We passed the Café Florian by. ${'So it went. '.repeat(40)}`,
    about: 'The café on the corner is the best café.',
    other: 'A vet called Florian.',
  })

  expect(await found('cafe')).toEqual(['about', 'passing'])
  expect(await found('cafe', { limit: 1 })).toEqual(['about'])
  expect(await search('florian cafe')).toMatchObject([
    { snippet: expect.stringContaining('Café Florian') },
  ])
  expect(await found('what is the name of the vet?', { limit: 1 })).toEqual(['other'])
  expect([await found('corn'), await found('corn', { prefix: true })]).toEqual([[], ['about']])
})

test('the index follows each write, and says that it is keyword only', async () => {
  const { call, write, read, found } = await withNotes({ a: 'olives' })
  const { revision } = await write('m/a.md', 'capers', (await read('m/a.md')).revision)
  expect(await found('olives')).toEqual([])
  expect(await call('notes.search', { query: 'capers', mode: 'hybrid' })).toMatchObject({
    hits: [{ revision }],
    mode: 'keyword',
  })

  await call('notes.delete', { id: 'soul://fern/m/a.md', expectedRevision: revision })
  expect(await found('capers')).toEqual([])
})

test('a hidden note cannot crowd out a visible one', async () => {
  const { call, as } = await withNotes({ a: 'olives olives olives' })
  await call('agents.create', { name: 'Moss' })
  await call('notes.write', { id: 'soul://moss/b.md', text: `olives ${'and more '.repeat(50)}` })

  const { hits } = await as('Moss')('notes.search', { query: 'olives', limit: 1 })
  expect(hits).toMatchObject([{ id: 'soul://moss/b.md' }])
})

test('a large vault, whose common words are kept in memory, still follows each write', async () => {
  const log = `${'The heron came by again and stood in the pond for a while. '.repeat(7)}\n`
  const { call, write, found } = await withNotes({ log: log.repeat(2100) })
  await call('notes.write', { id: 'soul://shared/m/heron.md', text: 'A heron.' })
  expect(await found('heron', { vault: 'fern' })).toEqual(['log'])

  const { revision } = await write('m/new.md', 'Heron')
  expect(await found('heron')).toHaveLength(3)
  await call('notes.delete', { id: 'soul://fern/m/new.md', expectedRevision: revision })
  await write('m/other.md', 'Egret')
  expect(await found('heron', { vault: 'fern' })).toEqual(['log'])
})
