import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('settings reach the runtime', async ({ page, home, croft, model }) => {
  const tab = (name: string) => page.getByRole('tab', { name })
  const recipes = join(croft.folder, 'recipes')
  mkdirSync(recipes)

  await page.keyboard.press('ControlOrMeta+,')
  await page.getByLabel('Your name').fill('Ada L.')
  await page.keyboard.press('Enter')
  await expect(sidebar(page)).toContainText('Ada L.')

  await tab('Models').click()
  await button(page, 'Add a model').click()
  await page.getByRole('radio', { name: 'A company' }).click()
  await page.getByLabel('Company', { exact: true }).selectOption('Any OpenAI-compatible')
  await page.getByLabel('Address').fill(model.baseUrl)
  await page.getByLabel('Model name').fill('large')
  await page.getByLabel('API key', { exact: true }).fill('sk-sample-key')
  model.script({ hold: new Promise(() => {}) })
  await page.keyboard.press('Enter')
  await model.received(1)
  await button(page, 'Skip the test').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(page.getByText('Its key is in a file')).toBeVisible()
  expect(model.requests[0]!.headers.authorization).toBe('Bearer sk-sample-key')

  await button(page, 'More for large').click()
  await page.getByRole('menuitem', { name: 'Edit' }).click()
  await page.getByLabel('Input price', { exact: true }).fill('0.5')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('both its input and its output')
  await page.getByLabel('Output price').fill('2')
  await page.keyboard.press('Enter')
  await expect(page.getByText('$0.50 in, $2.00 out')).toBeVisible()

  await tab('Folders').click()
  await button(page, 'Add a folder').click()
  await page.getByLabel('Role').fill('recipes')
  await page.getByLabel('Path').fill(recipes)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()

  await tab('Agents').click()
  await page.getByLabel('Model', { exact: true }).selectOption('large, on this computer')
  await tab('Permissions').click()
  await page.getByRole('radio', { name: 'Free in its workspace' }).click()
  await page.getByRole('switch', { name: 'Find words in files' }).click()
  await page.getByRole('switch', { name: 'recipes' }).click()

  const { providers } = await home.call('providers.list')
  await expect
    .poll(async () => (await home.call('agents.list')).agents)
    .toMatchObject([
      {
        providerId: providers[1]!.id,
        approvals: 'workspace',
        tools: { Grep: false, Read: true },
        folders: ['recipes'],
      },
    ])
})

test('the theme and the sidebar are remembered', async ({ page, home: _ }) => {
  const width = async () => Math.round((await sidebar(page).boundingBox())!.width)
  const before = await width()

  await page.getByRole('separator', { name: 'Sidebar width' }).press('ArrowRight')
  await expect.poll(width).toBeGreaterThan(before)
  const widened = await width()

  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('dark')
  await page.keyboard.press('Enter')
  await button(page, 'Hide the sidebar').click()
  await page.reload()

  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await button(page, 'Show the sidebar').click()
  await expect.poll(width).toBe(widened)
})
