import { button, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

test('a household agent, a granted vault and a shared conversation, between two people', async ({
  page,
  context,
  home,
  model,
}) => {
  await home.call('people.add', { name: 'Bob', role: 'adult' })
  const { token } = await home.call('people.signIn', { name: 'Bob' })

  await button(sidebar(page), 'New agent').click()
  await page.getByLabel('Agent’s name').fill('Hearth')
  await page.getByLabel('Kind').selectOption('household')
  await button(page, 'Create agent').click()
  await expect(sidebar(page)).toContainText('What you tell it stays with you.')

  model.script('Try the coast.')
  await button(sidebar(page), 'New conversation with Fern').click()
  await say(page, 'Where shall we go?')
  await expect(transcript(page)).toContainText('Try the coast.')
  await button(page, 'This conversation').click()
  await page.getByRole('menuitem', { name: 'Share' }).click()
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Try the coast.')
  await page.getByRole('checkbox', { name: 'Bob' }).check()
  await button(page.getByRole('dialog'), 'Share').click()

  await button(sidebar(page), /^Settings/).click()
  await page.getByRole('tab', { name: 'Agents' }).click()
  await page.getByRole('tab', { name: 'Memory' }).click()
  await page.getByRole('radio', { name: /^Steward/ }).click()
  await button(page, 'Make it a steward').click()

  const bobs = await context.newPage()
  await bobs.goto(`${home.url}/#token=${token}`)
  await button(sidebar(bobs), /^Settings/).click()
  await bobs.getByRole('tab', { name: 'Access' }).click()
  const row = bobs
    .getByRole('table', { name: 'Hearth’s memory' })
    .getByRole('row', { name: /Fern/ })
  await button(row, 'Grant').click()
  await expect(bobs.getByRole('dialog')).toContainText(
    'Ada can learn anything that is in this memory',
  )
  await button(bobs.getByRole('dialog'), 'Grant').click()
  await expect(row).toContainText('Read only')

  await button(sidebar(bobs), /^Shared/).click()
  await button(bobs, /A conversation from Ada/).click()
  await expect(bobs.getByRole('list', { name: 'With you' })).toContainText('Try the coast.')

  await button(sidebar(page), 'Shared').click()
  await button(page, /A conversation to Bob/).click()
  await button(page, 'Take back').click()
  await button(page.getByRole('dialog'), 'Take back').click()
  await expect(bobs.getByText('Nothing is shared yet')).toBeVisible()
})
