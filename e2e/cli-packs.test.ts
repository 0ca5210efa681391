import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'

test('what making a pack prints is its id, which the next command takes', async () => {
  const croft = createCroft()
  onTestFinished(() => croft.dispose())
  const served = await croft.serve()
  await served.call('home.setUp', { name: 'Ada' })
  await served.call('agents.create', { name: 'Fern' })
  await served.call('facts.add', { agent: 'Fern', text: 'Tea is at five.' })

  const made = await croft.run(['packs', 'make', 'Fern', '--restart'])

  expect(made.stderr).toContain('up to date')
  expect((await croft.run(['packs', 'show', made.stdout.trim()])).stdout).toContain(
    'Tea is at five.',
  )
})
