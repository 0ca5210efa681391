import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'

test('the commands open a folder in a tab, type into it, print it and close it', async () => {
  const croft = createCroft()
  onTestFinished(croft.dispose)
  const terminals = async (...args) => (await croft.run(['terminals', ...args])).stdout
  mkdirSync(join(croft.folder, 'garden'))

  const served = await croft.serve()
  await served.call('home.setUp', { name: 'Ada' })
  await served.call('agents.create', { name: 'Fern' })

  const id = (await terminals('open-folder', 'Fern', 'garden')).trim()
  await terminals('type', id, 'echo "in $PWD"; exit 4')
  await expect.poll(() => terminals('list'), { timeout: 50_000 }).toContain('Ended with status 4.')
  expect(await terminals('print', id)).toContain(`in ${join(croft.folder, 'garden')}`)
  expect(await terminals('close', id)).toBe('Closed.\n')

  await served.stop()
  expect(await croft.run(['terminals', 'open', 'Fern'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('lasts only while Croft runs'),
  })
})
