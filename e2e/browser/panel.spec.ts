import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expectAccessible } from './support/access.ts'
import {
  button,
  calling,
  composer,
  expect,
  say,
  test as base,
  transcript,
} from './support/fixtures.ts'

const test = base.extend({
  async croft({ croft }, use) {
    croft.env.XDG_CONFIG_HOME = join(croft.folder, 'config')
    await use(croft)
  },
})

async function openPanel(page) {
  const opening = page.waitForEvent('popup')
  await page.evaluate(() => void window.open('./?panel'))
  const panel = await opening
  await panel.setViewportSize({ width: 400, height: 580 })
  return panel
}

test('the panel has the posture, the inbox and a composer', async ({ page, home, model }) => {
  await home.call('agents.create', { name: 'Moss' })
  const panel = await openPanel(page)
  const posture = panel.getByRole('status', { name: 'Posture' })
  await expect(posture).toHaveText('idle')
  await expect(panel.getByText('Nothing waits for you')).toBeVisible()

  model.script(calling('Write', { file_path: 'list.txt', content: 'milk' }), 'Saved.')
  await say(panel, 'Save my list')
  await expect(posture).toHaveText('listening')
  await expect(button(panel, 'Allow')).toBeInViewport()
  await panel.getByRole('tab', { name: 'Inbox (1)' }).click()
  await expectAccessible(panel)
  await button(panel, 'Allow').click()
  await panel.getByRole('tab', { name: 'Chat' }).click()
  await expect(transcript(panel)).toContainText('Saved.')
  expect(existsSync(join(home.agent.workspace, 'list.txt'))).toBe(true)

  const lastActive = () => page.evaluate(() => sessionStorage.getItem('croft.last-active'))
  const before = await lastActive()
  await expect(async () => {
    await composer(panel).press('a')
    expect(await lastActive()).not.toBe(before)
  }).toPass()

  const opening = panel.waitForEvent('popup')
  await button(panel, 'Open Croft').click()
  await expect((await opening).getByRole('heading', { name: 'Save my list' })).toBeVisible()
  await panel.getByLabel('Agent').selectOption('Moss')
  await expect(panel.getByRole('textbox', { name: 'Message Moss' })).toBeVisible()
})

test('the panel shows nothing once the main window is locked', async ({ page, home }) => {
  await home.call('people.setPasscode', { passcode: 'sesame' })
  await page.getByLabel('Passcode', { exact: true }).fill('sesame')
  await page.keyboard.press('Enter')
  await expect(composer(page)).toBeVisible()
  const panel = await openPanel(page)
  await composer(panel).fill('half a secret')

  await page.keyboard.press('ControlOrMeta+Shift+L')
  await expect(panel.getByRole('main')).toHaveText(/^Croft is locked/)
  await panel.reload()
  await expect(panel.getByRole('main')).toHaveText(/^Croft is locked/)
  expect(await panel.evaluate(() => Object.values(sessionStorage).join())).not.toContain('secret')
})

test('start at login is switched in Settings and on the command line', async ({
  page,
  home: _,
  croft,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere it takes the desktop app.')
  const entries = () => readdirSync(join(croft.folder, 'config/autostart'))
  await button(page, /^Settings/).click()
  const atLogin = page.getByRole('switch', { name: 'Start at login' })
  await expect(atLogin).not.toBeChecked()

  await atLogin.click()
  await expect(atLogin).toBeChecked()
  expect(entries()).toHaveLength(1)
  expect((await croft.run(['autostart', 'status'])).stdout).toContain('Croft starts, hidden')

  await croft.run(['autostart', 'off'])
  await expect(atLogin).not.toBeChecked()
  expect(entries()).toEqual([])
})
