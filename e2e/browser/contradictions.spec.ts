import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('both statements are shown with their sources, and the new one is taken in other words', async ({
  home,
  model,
  page,
}) => {
  await home.call('facts.add', { agent: 'Fern', text: 'The bins go out on Tuesday.' })
  model.always('The bins go out on Friday.')
  const { id } = await home.call('conversations.create', { agent: 'Fern' })
  await home.call('conversations.send', { id, text: 'When do the bins go out?', wait: true })
  await button(sidebar(page), /^Decisions/).click()
  await page.getByRole('tab', { name: 'Contradictions' }).click()

  await expect(page.getByRole('group', { name: 'Old' })).toContainText(/Tuesday.*Approved by Ada/)
  await expect(page.getByRole('group', { name: 'New' })).toContainText(/Friday.*Said by Fern/)
  await expectAccessible(page)

  await button(page, 'Edit…').click()
  await page.getByLabel('What is true now').fill('Bin day is Friday.')
  await button(page, 'Approve').click()
  await expect(page.getByText('No contradictions wait for you')).toBeVisible()
  await button(page, 'See what is decided').click()
  await expect(page.getByText('Bin day is Friday.')).toBeVisible()
})
