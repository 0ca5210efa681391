import { expectAccessible } from './support/access.ts'
import { button, expect, test } from './support/fixtures.ts'

test('an app is given a token, seen to use it, and cut off', async ({ page, home }) => {
  const dialog = page.getByRole('dialog')
  await page.keyboard.press('ControlOrMeta+,')
  await page.getByRole('tab', { name: 'Other apps' }).click()
  await expect(page.getByText('is outside the wall')).toBeVisible()

  await button(page, 'Connect an app').click()
  await page.getByLabel('Label').fill('My editor')
  await page.keyboard.press('Enter')
  await expect(dialog.locator('pre').last()).toContainText('claude mcp add-json')
  await dialog.getByLabel('App').selectOption('Another client')
  await dialog.getByLabel('Connects by').selectOption('http')
  await expectAccessible(page)
  const { url, headers } = JSON.parse(await dialog.locator('pre').last().innerText()).mcpServers
    .croft
  await page.keyboard.press('Escape')

  const ping = async () => {
    const data = { jsonrpc: '2.0', id: 1, method: 'ping' }
    const accept = { Accept: 'application/json, text/event-stream' }
    return (await page.request.post(url, { data, headers: { ...headers, ...accept } })).status()
  }
  expect(url).toBe(`${home.url}/mcp`)
  await expect(page.getByText('Never used')).toBeVisible()
  expect(await ping()).toBe(200)
  await expect(page.getByText('Last used')).toBeVisible()

  await button(page, 'Revoke My editor').click()
  await button(dialog, 'Revoke').click()
  await expect(page.getByText('No app has a token')).toBeVisible()
  expect(await ping()).toBe(401)
})
