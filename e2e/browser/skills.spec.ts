import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a person writes, adds, mends and removes skills', async ({ page, home, croft }) => {
  const card = (name) => page.getByRole('listitem', { name, exact: true })
  const form = page.getByRole('dialog')
  await button(sidebar(page), /Settings/).click()
  await page.getByRole('tab', { name: 'Skills' }).click()
  await expect(page.getByText('No skill yet')).toBeVisible()

  await button(page, 'Write a skill').click()
  await form.getByLabel('Name').fill('Meal plan')
  await form.getByLabel('What it does').fill('Plans dinners: use it on Sundays.')
  await form.getByLabel('Instructions').fill('Ask who is home.')
  await button(form, 'Save').click()
  await expect(card('meal-plan')).toContainText('Plans dinners: use it on Sundays.')

  const folder = join(dirname(croft.home), 'tea')
  mkdirSync(folder)
  writeFileSync(join(folder, 'brew.sh'), 'echo brewing\n')
  await button(page, 'Add from a folder or ZIP').click()
  await form.getByLabel('File or folder').fill(folder)
  await form.getByLabel('For', { exact: true }).selectOption('shared')
  await button(form, 'Add').click()
  await expect(form).toContainText('holds no SKILL.md')
  writeFileSync(join(folder, 'SKILL.md'), '---\nname: tea\ndescription: Makes tea.\n---\n')
  await button(form, 'Add').click()
  await card('tea').getByText('1 other file').click()
  await button(card('tea'), 'brew.sh').click()
  await expect(form.getByLabel('Text')).toHaveValue('echo brewing\n')
  await button(form, 'Cancel').click()

  const id = 'soul://fern/skills/laundry/SKILL.md'
  await home.call('notes.write', { id, text: 'Sort by colour.', expectedRevision: null })
  await expect(card('laundry')).toContainText(/Not in use.*has no description/)
  await expectAccessible(page)
  await button(card('laundry'), 'Edit').click()
  await form.getByLabel('Text').fill('---\ndescription: Does the washing.\n---\nSort by colour.')
  await button(form, 'Save').click()
  await expect(card('laundry')).toContainText('Does the washing.')

  await button(page, 'More for tea').click()
  await page.getByRole('menuitem', { name: 'Remove' }).click()
  await button(form, 'Remove').click()
  await expect(card('tea')).toHaveCount(0)
})
