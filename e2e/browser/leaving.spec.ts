import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { button, expect, test } from './support/fixtures.ts'

const namesIn = (archive) => execFileSync('tar', ['-tzf', archive], { encoding: 'utf8' })

test('the owner exports her things and removes a person, and a guest leaves nothing', async ({
  page,
  home,
  croft,
}) => {
  await home.call('people.add', { name: 'Ben', role: 'adult' })
  await home.call('people.add', { name: 'Gus', role: 'guest' })
  await home.call('people.add', { name: 'Cleo', role: 'adult', passcode: 'open sesame' })
  const guest = await home.call('people.signIn', { name: 'Gus' })
  await button(page, /^Settings/).click()
  await page.getByRole('tab', { name: 'People' }).click()

  const downloading = page.waitForEvent('download')
  await button(page, 'Export').click()
  expect(namesIn(await (await downloading).path())).toContain('/vaults/fern/Fern.md')

  const visit = page.getByRole('group', { name: 'The visit of Gus' })
  await button(visit, 'Keep').click()
  await expect(visit).toContainText('Kept by Ada')

  await button(page, 'More for Ben').click()
  await page.getByRole('menuitem', { name: 'Remove' }).click()
  await page.getByLabel('Type Ben to confirm').fill('Be')
  await button(page, 'Remove and erase').click()
  await expect(page.getByRole('alert')).toContainText('Type “Ben” exactly')
  await page.getByLabel('Type Ben to confirm').fill('Ben')
  await button(page, 'Remove and erase').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(page.getByRole('group', { name: 'Ben' })).toHaveCount(0)

  expect(await croft.run(['export', 'mine.tar.gz'])).toMatchObject({ status: 0 })
  expect(namesIn(join(croft.folder, 'mine.tar.gz'))).toContain('/left-out.json')
  expect(readdirSync(croft.folder)).toEqual(['home', 'mine.tar.gz'])

  await page.goto('about:blank')
  await page.goto(`${home.url}/#token=${guest.token}`)
  // The form takes the focus as it arrives, which would close the menu.
  await expect(page.getByLabel('Agent’s name')).toBeFocused()
  await button(page, /^Gus: switch/).click()
  await page.getByRole('menuitem', { name: 'End my visit' }).click()
  await button(page, 'Stop keeping it').click()
  await button(page, 'Keep it').click()
  await page.getByLabel('Their passcode').fill('open sesame')
  await button(page, 'Keep it').click()
  await expect(page.getByRole('dialog')).toContainText('Cleo has kept what you made')
  await button(page, 'Stop keeping it').click()
  await button(page, 'Leave and erase').click()
  await expect(button(page, /Cleo/)).toBeVisible()
  await expect(button(page, /Gus/)).toBeVisible()
  await expect.poll(() => home.call('visits.list')).toEqual({ visits: [] })
})
