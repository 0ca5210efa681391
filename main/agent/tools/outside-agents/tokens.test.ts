import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

test("a token holds one agent's rights across a restart, shows its last use, and ends at once", async () => {
  let time = '2031-05-04T10:00:00.000Z'
  const { call, as, runtime, restart } = await startHousehold({ now: () => new Date(time) })
  await call('agents.create', { name: 'Moss' })
  await call('tokens.create', { agent: 'Moss', label: 'Laptop' })
  runtime().issueToken(runtime().owner(), 'lasting')
  const { id, token } = await call('tokens.create', { agent: 'fern', label: 'Editor' })
  const lastUse = async () => (await call('tokens.list', { agent: 'Fern' })).tokens[0].lastUsedAt

  const listed = await call('tokens.list')
  expect(listed.tokens).toMatchObject([
    { id, agent: 'Fern', label: 'Editor', lastUsedAt: null },
    { agent: 'Moss' },
  ])
  expect(JSON.stringify(listed)).not.toContain(token)

  await restart()
  expect(runtime().identify(token).agent.name).toBe('Fern')
  expect(await lastUse()).toBe(time)
  time = '2031-05-04T10:02:00.000Z'
  runtime().identify(token)
  expect(await lastUse()).toBe(time)

  const another = as('Fern')('tokens.create', { agent: 'Fern', label: 'Mine' })
  await expect(another).rejects.toMatchObject({ code: 'forbidden' })
  await call('tokens.revoke', { id })
  expect(() => runtime().identify(token)).toThrow('not valid')
  await expect(call('tokens.revoke', { id })).rejects.toMatchObject({ code: 'not_found' })
})
