import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'

const append = (note, text = 'milk') => ({
  name: 'soul_vault',
  input: { action: 'append', note, text },
})
const shared = 'soul://shared/list.md'

test("an agent's program gets no file tools or shell, and what it does is listed under its name", async () => {
  const { as, call } = await startHousehold()
  const fern = as('Fern')
  expect((await fern('tools.list')).tools.map(({ name }) => name)).toEqual([
    'soul_vault',
    'workflows',
    'claims',
  ])

  expect((await fern('tools.call', { ...append('a.md'), client: 'Editor' })).state).toBe('ok')
  expect(await fern('tools.call', { name: 'Bash', input: { command: 'ls' } })).toMatchObject({
    state: 'failed',
    text: expect.stringContaining('The tools are: soul_vault, workflows, claims.'),
  })
  await expect(call('tools.list')).rejects.toMatchObject({ code: 'forbidden' })

  const first = await call('actions.list', { agent: 'Fern', limit: 1 })
  expect(first.actions).toMatchObject([{ via: 'MCP', state: 'failed' }])
  expect((await call('actions.list', { agent: 'Fern', cursor: first.next })).actions).toMatchObject(
    [{ via: 'Editor', summary: 'Add to a.md', state: 'ok' }],
  )
})

test('a call gets a prompt yes, or else waits, and repeating it asks and writes once', async () => {
  const { as, call, inbox, nextEvent } = await startHousehold()
  const fern = as('Fern')

  const asked = nextEvent('inbox.changed')
  const calling = fern('tools.call', { ...append(shared, 'eggs'), waitSeconds: 600 })
  await asked
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
  expect((await calling).state).toBe('ok')

  const { state, inboxId } = await fern('tools.call', { ...append(shared), waitSeconds: 0 })
  expect(state).toBe('waiting')
  expect((await fern('tools.call', { ...append(shared), waitSeconds: 0 })).inboxId).toBe(inboxId)
  expect(await inbox()).toMatchObject([{ id: inboxId, via: 'MCP', grants: [{ id: 'always' }] }])

  await call('inbox.answer', { id: inboxId, answer: 'allow', grant: 'always' })
  expect((await call('notes.read', { id: shared })).text.match(/milk/g)).toHaveLength(1)
  expect((await fern('tools.call', { ...append(shared, 'jam'), waitSeconds: 0 })).state).toBe('ok')
})

test('a program cannot flood the inbox, and closing answers the calls that wait', async () => {
  const { as, restart, inbox, nextEvent } = await startHousehold()
  const fern = as('Fern')
  const asked = nextEvent('inbox.changed')
  const patient = fern('tools.call', { ...append(shared), waitSeconds: 600 })
  await asked

  for (let count = 1; count < 50; count++)
    await fern('tools.call', { ...append(shared, `item ${count}`), waitSeconds: 0 })
  expect((await fern('tools.call', append(shared, 'one more'))).error.code).toBe('busy')

  await restart()
  expect((await patient).state).toBe('waiting')
  expect(await inbox()).toHaveLength(50)
})
