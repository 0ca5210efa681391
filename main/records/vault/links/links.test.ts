import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

const fern = (path) => `soul://fern/${path}`

test('a link leads to the nearest note of its name or alias, or offers to create one', async () => {
  const { call, write } = await startHousehold()
  await write('library/people/Émile.md', '---\naliases: [Milo, 1984]\n---\nA friend.')
  await write('library/old/people/Émile.md', 'Another.')
  await write('library/trips/Rome.md', 'One.')
  await write('Rome.md', 'Two.')

  const from = fern('library/trips/day.md')
  const expected = {
    'E\u0301MILE': { id: fern('library/people/Émile.md') },
    'old/people/émile.md': { id: fern('library/old/people/Émile.md') },
    '../people/Émile.md': { id: fern('library/people/Émile.md') },
    milo: { id: fern('library/people/Émile.md') },
    Rome: { id: fern('Rome.md') },
    './Rome.md': { id: fern('library/trips/Rome.md') },
    'soul://fern/rome.md': { id: fern('Rome.md') },
    mile: { id: null, createAs: fern('library/trips/mile.md') },
    'ple/Émile': { id: null, createAs: fern('ple/Émile.md') },
    '../../../up.md': { id: null },
    'Why?': { id: null },
    'soul://nobody/a.md': { id: null },
  }
  const { links } = await call('links.resolve', { from, targets: Object.keys(expected) })
  expect(links).toEqual(Object.entries(expected).map(([target, link]) => ({ target, ...link })))
})

test('backlinks follow each write, and come only from notes that the asker can see', async () => {
  const { call, write, addPerson } = await startHousehold()
  const id = 'soul://shared/Boiler.md'
  await call('notes.write', { id, text: '---\nalias: heater\n---\nSee soul://fern/plans.md' })
  const list = {
    id: 'soul://shared/list.md',
    text: '---\r\na: 1\r\n---\r\nFix [[Heater]], [[boiler]]\r\n',
  }
  const { revision } = await call('notes.write', list)
  const plans = await write('plans.md', `---\na: 1\n---\nNot [[Boiler]]\n\nSell ${id} in secret`)

  const fromList = { id: list.id, line: 4, context: 'Fix [[Heater]], [[boiler]]' }
  const fromPlans = { id: plans.id, line: 6, context: `Sell ${id} in secret` }
  await call('index.rebuild', { wait: true })
  expect(await call('links.of', { id })).toEqual({
    links: [{ target: plans.id, id: plans.id }],
    backlinks: [fromList, fromPlans],
    hasMore: false,
  })
  expect(await call('links.of', { id, limit: 1 })).toMatchObject({ hasMore: true })

  const ben = await addPerson('Ben')
  expect(await ben.call('links.of', { id, limit: 1 })).toEqual({
    links: [{ target: plans.id, id: null }],
    backlinks: [fromList],
    hasMore: false,
  })

  await call('notes.write', { ...list, text: 'Done', expectedRevision: revision })
  await call('notes.delete', { id: plans.id, expectedRevision: plans.revision })
  expect((await call('links.of', { id })).backlinks).toEqual([])
})
