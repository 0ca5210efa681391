import { join } from 'node:path'
import { chatGptConversation, writeFiles, zipOf } from '../support/exports.ts'
import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a newcomer previews an export, imports it and undoes that', async ({
  page,
  croft,
  home: _,
}) => {
  const conversations = [
    chatGptConversation('quinces', ['When are they ripe?', 'In October.']),
    chatGptConversation('a secret', ['Hush'], { is_do_not_remember: true }),
  ]
  const folder = writeFiles(join(croft.folder, 'downloads'), {
    'export.zip': await zipOf({ 'conversations.json': conversations }),
  })
  const dialog = page.getByRole('dialog')

  await button(page, 'Bring your history').click()
  await page.getByLabel('File or folder').fill(folder)
  await button(dialog, /export\.zip/).click()
  await button(dialog, 'Preview').click()
  await expect(dialog).toContainText('Would add 1 conversation; 1 to be skipped.')
  await button(dialog, /do not remember/).click()
  await expect(dialog).toContainText('About a secret')
  await expectAccessible(page)

  await button(dialog, 'Import').click()
  await expect(sidebar(page)).toContainText('About quinces')
  await button(page, 'Undo export.zip').click()
  await button(dialog, 'Undo').click()
  await expect(page.getByText('Took back 1 conversation.')).toBeVisible()
  await expect(sidebar(page)).not.toContainText('About quinces')
})
