import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'
import { claudeConversation, writeFiles } from './support/exports.ts'

test('a killed import leaves no half conversation, and the next adds the rest', async () => {
  const croft = createCroft()
  onTestFinished(croft.dispose)
  // Storing the long one takes dozens of transactions, and the kill falls among them.
  const length = 6000
  const talks = [claudeConversation('a', ['Hi']), claudeConversation('b', Array(length).fill('x'))]
  const path = writeFiles(`${croft.folder}/export`, { 'conversations.json': talks })
  let served = await croft.serve()
  await served.call('home.setUp', { name: 'Ada' })
  await served.call('agents.create', { name: 'Fern' })
  const start = async () => (await served.call('imports.start', { path, agent: 'Fern' })).id
  const listed = async () => (await served.call('conversations.list', {})).conversations

  const id = await start()
  while ((await listed()).length < 2) continue
  await served.stop('SIGKILL')

  served = await croft.serve()
  expect(await served.call('imports.read', { id })).toMatchObject({
    state: 'interrupted',
    conversations: 1,
  })
  expect(await listed()).toMatchObject([{ title: 'About a' }])
  expect(await croft.run(['import', 'export'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Added 1 conversation; 1 skipped/),
  })
})
