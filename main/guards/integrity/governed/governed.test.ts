import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

test('an entry is superseded or retired, never overwritten, and outlasts a restart and a reindex', async () => {
  const { call, restart, git } = await startHousehold()
  const texts = async (query = {}) =>
    (await call('governed.list', query)).entries.map(({ text }) => text)

  const first = await call('facts.add', { agent: 'fern', text: 'Bedtime is at 8.' })
  const idea = { agent: 'Fern', idea: 'A trampoline', reason: 'Insurance: it says "no" #1' }
  const rejection = await call('rejections.add', idea)
  const second = await call('governed.revise', { id: first.id, text: 'Bedtime is at 9.' })
  await restart()
  await call('vaults.reindex', { vault: 'fern' })

  const { chain } = await call('governed.read', first)
  expect(chain).toMatchObject([
    { id: second.id, text: 'Bedtime is at 9.', status: 'in_force', decidedBy: 'Ada' },
    { id: first.id, text: 'Bedtime is at 8.', status: 'superseded', endedBy: 'Ada' },
  ])
  expect((await call('governed.read', rejection)).entry.reason).toBe(idea.reason)
  expect(await texts({ query: 'INSURANCE tramp' })).toEqual(['A trampoline'])
  await expect(call('facts.retire', first)).rejects.toMatchObject({ code: 'revision_conflict' })

  expect(await call('facts.retire', second)).toEqual(second)
  expect(await call('facts.retire', second)).toEqual(second)
  expect(await texts({ kind: 'fact' })).toEqual([])
  expect((await texts({ status: 'ended' })).sort()).toEqual(['Bedtime is at 8.', 'Bedtime is at 9.'])
  expect(git('log', '--format=%an: %s', '-2')).toBe('Ada: Retire a fact\nAda: Revise a fact')
})
