import { expectAccessible } from './support/access.ts'
import { button, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

test('drift is explained, a false alarm is remembered, and the log verifies', async ({
  page,
  home,
  model,
}) => {
  const [fact, wrong] = ['The rent is 900 euros a month.', 'The rent is 1200 euros a month.']
  const dialog = page.getByRole('dialog')
  await home.call('facts.add', { agent: 'Fern', text: fact })
  model.script(wrong, 'It is 900 euros.')
  await say(page, 'What is the rent?')
  await expect(transcript(page)).toContainText('It is 900 euros.')

  await button(page, 'Drift low').click()
  await expect(dialog).toContainText('a risk signal, not a proof')
  await button(dialog, 'This was a false alarm').click()
  await expect(dialog).toContainText('Drift is low: 0')
  await page.keyboard.press('Escape')

  await button(sidebar(page), 'Decisions').click()
  await page.getByRole('tab', { name: 'Gate' }).click()
  await page.getByLabel('The text').fill(wrong)
  await button(page, 'Check it').click()
  await expect(page.getByText('This would pass.')).toBeVisible()
  await button(page.getByRole('list', { name: 'False alarms' }), 'Undo').click()
  await page.getByLabel('Policy for Fern').selectOption('relaxed')
  await expect
    .poll(() => home.call('gate.policies'))
    .toMatchObject({ policies: [{ inForce: 'relaxed' }] })
  await expect(page.getByRole('list', { name: 'False alarms' })).toBeHidden()
  await button(page, 'Check it').click()
  await expect(page.getByText('This would pass with a warning.')).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('tab', { name: 'Audit log' }).click()
  await button(page, 'Verify the log').click()
  await expect(page.getByText('The log is whole')).toBeVisible()
  await page.getByLabel('Outcome').selectOption('repair')
  await button(page.getByRole('list', { name: 'Audit log' }), /Sent for repair/).click()
  await expect(dialog).toContainText(wrong)
  await expect(dialog).toContainText('False alarm undone')
})
