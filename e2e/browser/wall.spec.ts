import { expectAccessible } from './support/access.ts'
import { button, expect, test } from './support/fixtures.ts'

test('a person sees the wall, what it refused, and opens a host', async ({ page, home, croft }) => {
  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('tab', { name: 'Agents' }).click()
  await page.getByRole('tab', { name: 'Permissions' }).click()
  await expect(page.getByText('The wall stands')).toBeVisible()

  await croft.run(['run', '--agent', 'Fern', '--', 'curl', 'http://packages.invalid/'])
  const refused = page.getByRole('list', { name: 'Recently refused' })
  await expect(refused).toContainText('packages.invalid:80The network is switched off for Fern.')

  await page.getByRole('switch', { name: 'Network' }).click()
  await expect(page.getByText('Walled · network on')).toBeVisible()
  await button(page, 'Add a host').click()
  await page.getByLabel('Host', { exact: true }).fill('http://nas/')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('must be a host')
  await page.getByLabel('Host', { exact: true }).fill('nas.local:8080')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  expect((await home.call('agents.list')).agents).toMatchObject([
    { network: true, privateHosts: ['nas.local:8080'] },
  ])
  await expectAccessible(page)

  await button(page, 'Remove nas.local:8080').click()
  await expect(page.getByText('nas.local:8080')).toBeHidden()
})
