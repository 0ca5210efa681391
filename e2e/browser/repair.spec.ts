import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/access.ts'
import { button, expect, test } from './support/fixtures.ts'

test('the owner sees a damaged note in Health, and repairs it', async ({ page, home, croft }) => {
  const id = home.note('memory/jam.md')
  const { revision } = await home.call('notes.write', {
    id,
    text: 'quince',
    expectedRevision: null,
  })
  writeFileSync(join(croft.home, 'vaults/fern/.git/objects', revision.replace(/../, '$&/')), 'junk')

  await button(page, /^Settings/).click()
  await page.getByRole('tab', { name: 'Health' }).click()
  await expect(page.getByText(/memory\/jam\.md: the git blob/)).toBeVisible()
  await expectAccessible(page)

  await button(page, 'Repair').click()
  await expect(page.getByText('Repaired: Vault "fern"')).toBeVisible()
  await expect(button(page, 'Repair')).toBeHidden()
  expect((await home.call('notes.read', { id })).text).toContain('quince')
})
