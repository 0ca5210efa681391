import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'
import { claudeConversation, writeFiles } from './support/exports.ts'

test('an import that is cancelled or killed leaves whole conversations, and the next adds the rest', async () => {
  const croft = createCroft()
  onTestFinished(croft.dispose)
  const length = 1500
  const talks = Array.from({ length: 12 }, (_, index) =>
    claudeConversation(`talk ${index}`, Array(length).fill('Some words. '.repeat(20))),
  )
  const request = {
    path: writeFiles(`${croft.folder}/export`, { 'conversations.json': talks }),
    agent: 'Fern',
  }
  let served = await croft.serve()
  await served.call('home.setUp', { name: 'Ada' })
  await served.call('agents.create', { name: 'Fern' })

  async function underWay() {
    const { id } = await served.call('imports.start', request)
    for (;;) {
      const { conversations, progress } = await served.call('imports.read', { id })
      if (conversations > 0 || progress === null) return id
    }
  }
  const cancelled = await served.call('imports.cancel', { id: await underWay() })
  const id = await underWay()
  await served.stop('SIGKILL')

  served = await croft.serve()
  const killed = await served.call('imports.read', { id })
  expect([cancelled.state, killed.state]).toEqual(['cancelled', 'interrupted'])
  const { conversations } = await served.call('conversations.list', {})
  expect(conversations).toHaveLength(cancelled.conversations + killed.conversations)
  for (const { id } of conversations) {
    expect((await served.call('conversations.read', { id })).messages).toHaveLength(length)
  }

  const { stdout, status } = await croft.run(['import', 'export'])
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(`^Added ${talks.length - conversations.length} conversation`),
  ])
})
