import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/access.ts'
import { button, expect, test } from './support/fixtures.ts'

test('the owner backs up on screen, and the command restores it elsewhere', async ({
  page,
  home,
  croft,
}) => {
  await home.call('notes.write', {
    id: home.note('memory/jam.md'),
    text: 'quince',
    expectedRevision: null,
  })
  await button(page, /^Settings/).click()
  await page.getByRole('tab', { name: 'Backups' }).click()
  await button(page, 'Back up now').click()
  await page.getByLabel('Path').fill(croft.folder)
  await button(page, 'Back up').click()
  await expect(page.getByText(/The backup from .* is verified/)).toBeVisible()
  await expectAccessible(page)

  const [name] = readdirSync(join(croft.folder, 'croft-backups'))
  croft.env.CROFT_HOME = join(croft.folder, 'elsewhere')
  expect(await croft.run(['restore', join('croft-backups', name)])).toMatchObject({ status: 0 })
  expect(readdirSync(join(croft.folder, 'elsewhere/vaults/fern/memory'))).toContain('jam.md')
})
