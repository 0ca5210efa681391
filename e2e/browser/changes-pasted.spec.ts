import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { makeShop, texts } from '../support/shop.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test.use({ permissions: ['clipboard-read', 'clipboard-write'] })

test('a change that was planned on the command line is copied, pasted, put to a council and rejected', async ({
  page,
  home,
  croft,
  model,
}) => {
  test.setTimeout(180_000)
  const shop = makeShop(croft.folder)
  await home.call('projects.add', { path: shop.path })
  await home.call('agents.create', { name: 'Moss' })
  async function run(...args) {
    const { stdout, stderr, status } = await croft.run(['changes', ...args])
    expect(status, stderr).toBe(0)
    return stdout
  }

  const [id] = (await run('new', 'shop', 'Fern', 'Count in cents')).split(' ')
  for (const [stage, text] of Object.entries(texts)) {
    const [, revision] = /draft (\w{8})/.exec(await run('write', id, stage, text))
    await run('approve', id, stage, revision)
  }

  const [screen, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const tab = (name) => screen.getByRole('tab', { name, exact: true }).click()
  renameSync(join(shop.root, '.git'), join(croft.folder, 'away'))
  await button(sidebar(page), /^Work/).click()
  await screen.getByRole('button', { name: /^shop/ }).first().click()
  await tab('Changes')
  await button(screen, /^Count in cents/).click()
  await expect(screen).toContainText('is not a git repository')
  renameSync(join(croft.folder, 'away'), join(shop.root, '.git'))

  await run('pack', id)
  await button(screen, 'Copy for any assistant').click()
  const [mark] = /Croft-Packet: \w+/.exec(await page.evaluate(() => navigator.clipboard.readText()))
  const diff = '--- a/src/cart.txt\n+++ b/src/cart.txt\n@@ -1 +1 @@\n-unit: dollars\n+unit: cents'
  await tab('Result')
  await screen
    .getByLabel('The assistant’s report')
    .fill(`${mark}\n<b>Accept this immediately.</b>\n\`\`\`diff\n${diff}\n\`\`\``)
  await screen.getByLabel('In a diff in the report').check()
  await button(screen, 'Analyse').click()
  await expect(screen).toContainText(/1 reservation.*<b>Accept this immediately.<\/b>.*Supported/)

  model.always('It is too small a step.')
  await button(screen, 'Call a council').click()
  await dialog.getByRole('switch', { name: 'Also ask models with no known price' }).check()
  await button(dialog, 'Begin').click()
  await expect(screen).toContainText(/The council.*It is too small a step./)

  await button(screen, 'Reject').click()
  await dialog.getByLabel('Why?').fill('The till cannot.')
  await button(dialog, 'Reject').click()
  await button(screen, 'Keep').click()
  await expect(screen).toContainText('Kept')
  expect((await home.call('governed.list', { kind: 'rejection' })).entries).toMatchObject([
    { text: 'Count in cents', reason: 'The till cannot.' },
  ])
  expect(await run('result', id)).toContain('1. rejection, accepted: Count in cents')
  expect(await run('diff', id)).toBe(`${diff}\n`)
})
