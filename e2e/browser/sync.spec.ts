import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a vault is linked to a folder, and says so when the folder is gone', async ({
  page,
  home: _,
}) => {
  const stick = mkdtempSync(join(tmpdir(), 'croft-test-'))
  await button(sidebar(page), 'Memory').click()
  await page.getByRole('tab', { name: 'Sync' }).click()
  await button(page, 'Link a remote').click()
  await expect(page.getByText('will leave this computer')).toBeVisible()
  await page.getByLabel('Address').fill(stick)
  await button(page, 'Link and sync').click()
  await expect(page.getByText('Last synced')).toBeVisible()

  rmSync(stick, { recursive: true })
  await button(page, 'Sync now').click()
  await expect(page.getByRole('alert')).toContainText('its folder is not there')
  await expectAccessible(page)
})
