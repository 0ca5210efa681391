import { expectAccessible } from './support/access.ts'
import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

test('selected words and an edited proposal come into force, and a revision keeps its history', async ({
  page,
  home,
  model,
}) => {
  const dialog = page.getByRole('dialog')
  const list = page.getByRole('list', { name: 'What is decided' })
  model.script(
    calling('soul_vault', { action: 'propose', text: 'Tea is at four.' }),
    'Buy a trampoline.',
  )
  await say(page, 'Any ideas?')
  await expect(button(page, 'Copy the reply')).toBeVisible()

  await transcript(page).getByText('Buy a trampoline.').selectText()
  await expect(button(page, 'Remember this')).toBeVisible()
  await button(page, 'Never suggest this again').click()
  await dialog.getByLabel('Why not').fill('The insurer says no')
  await button(dialog, 'Save').click()

  await button(sidebar(page), /^Inbox/).click()
  await expect(button(page, 'Edit…')).toBeVisible()
  await button(page, 'Edit…').click()
  await dialog.getByLabel('What is true').fill('Tea is at five.')
  await button(dialog, 'Accept as edited').click()

  await button(sidebar(page), 'Decisions').click()
  await expect(list).toContainText('The insurer says no')
  await button(list, 'Fact: Tea is at five.').click()
  await page.getByRole('menuitem', { name: 'Revise…' }).click()
  await dialog.getByLabel('What is true').fill('Tea is at six.')
  await button(dialog, 'Save').click()
  await expect(list).toContainText('Tea is at six.')
  await expectAccessible(page)

  await button(list, 'Fact: Tea is at six.').click()
  await page.getByRole('menuitem', { name: 'History' }).click()
  await expect(dialog).toContainText(/Tea is at six.*In force.*Tea is at five.*Replaced/)
  expect(await home.call('governed.list', {})).toMatchObject({ total: 2 })
})

test('the form for each kind of rule fits a small window', async ({ page, home: _ }) => {
  const dialog = page.getByRole('dialog')
  await page.setViewportSize({ width: 900, height: 600 })
  await button(sidebar(page), 'Decisions').click()
  await button(page, 'Add…').click()
  await dialog.getByLabel('Kind').selectOption('Rule')
  await dialog.getByLabel('Applies to', { exact: true }).selectOption('The whole household')

  for (const kind of ['text', 'path', 'command', 'tool', 'size', 'words']) {
    await dialog.getByLabel('A rule about').selectOption(kind)
    await expect(dialog.getByRole('heading'), kind).toBeInViewport({ ratio: 1 })
    await expect(button(dialog, 'Save'), kind).toBeInViewport({ ratio: 1 })
  }
})
