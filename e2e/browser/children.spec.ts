import { button, calling, expect, sidebar, test, transcript } from './support/fixtures.ts'

test("an adult sets a child's rules, and allows an approval in the child's window", async ({
  home,
  model,
  page,
}) => {
  const openPeople = async () => {
    await button(sidebar(page), /^Settings/).click()
    await page.getByRole('tab', { name: 'People' }).click()
  }
  await home.call('people.add', { name: 'Sam', role: 'adult', passcode: 'open sesame' })
  await home.call('people.add', { name: 'Kim', role: 'child' })

  await openPeople()
  await button(page.getByRole('group', { name: 'Kim' }), 'Rules').click()
  const dialog = page.getByRole('dialog', { name: 'Rules for Kim' })
  await expect(dialog).toContainText('Kim could switch to Ada')
  await dialog.getByRole('tab', { name: 'Tools' }).click()
  await dialog.getByRole('switch', { name: 'Edit notebooks' }).click()
  await dialog.getByRole('tab', { name: 'Budget' }).click()
  await dialog.getByLabel('Tokens a day').fill('50000')
  await dialog.getByRole('tab', { name: 'Conversations' }).click()
  await dialog.getByRole('switch').click()
  await button(dialog, 'Save').click()
  await expect(dialog).toBeHidden()

  const { token } = await home.call('people.signIn', { name: 'Kim' })
  const headers = { authorization: `Bearer ${token}` }
  await page.request.post(`${home.url}/api/agents.create`, { headers, data: { name: 'Pip' } })
  await page.goto('about:blank')
  await page.goto(`${home.url}/#token=${token}`)
  await openPeople()
  await expect(page.getByText('Up to 50,000 tokens')).toBeVisible()
  await expect(page.getByText('They cannot edit notebooks, run commands')).toBeVisible()
  await expect(page.getByText('Adults can read what you and your agents')).toBeVisible()

  model.script(calling('Write', { file_path: 'poem.txt', content: 'Roses' }), 'It is written.')
  await button(sidebar(page), /^New conversation/)
    .first()
    .click()
  await page.getByRole('textbox', { name: 'Message Pip' }).fill('Write a poem')
  await page.keyboard.press('Enter')
  const card = page.getByRole('article', { name: /^Pip wants to/ })
  await expect(button(card, 'Allow')).toBeDisabled()

  await card.getByLabel('Their passcode').fill('a guess')
  await button(card, 'Allow').click()
  await expect(card.getByRole('alert')).toContainText('do not go together')
  await card.getByLabel('Their passcode').fill('open sesame')
  await page.keyboard.press('Enter')
  await expect(transcript(page)).toContainText('It is written.')
  await expect(transcript(page)).toContainText('allowed by Sam')
})
