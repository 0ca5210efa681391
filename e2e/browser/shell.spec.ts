import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

test('a command is allowed, fails in plain sight, runs in the background, and loses its grant', async ({
  page,
  model,
  home,
}) => {
  model.script(
    calling('Bash', { command: 'echo "<b>counting</b>"; make-totals' }),
    calling('Bash', { command: 'echo listening; sleep 600', run_in_background: true }),
    'The totals are ready.',
  )
  await page.setViewportSize({ width: 900, height: 600 })
  await button(sidebar(page), 'Terminal').click()
  await expect(page.getByRole('textbox', { name: 'Fern’s terminal' })).toBeFocused()
  await say(page, 'Add up my receipts')

  const card = page.getByRole('article', { name: /^Fern wants to run/ })
  await expect(card.locator('pre')).toHaveText('echo "<b>counting</b>"; make-totals')
  await expect(button(card, 'Allow')).toBeInViewport({ ratio: 1 })
  await button(card, 'Allow more').click()
  await page.getByRole('menuitem', { name: /^In this conversation/ }).click()

  await button(sidebar(page), 'Terminal').click()
  await expect(transcript(page)).toContainText('The totals are ready.')
  await expect(transcript(page)).toContainText('exit status 127')
  await expect(transcript(page)).toContainText('make-totals: command not found')

  const task = page.getByRole('group', { name: /^Background task/ })
  await button(task, 'Output').click()
  await expect(page.getByRole('dialog').locator('pre').last()).toHaveText('listening')
  await page.keyboard.press('Escape')
  await button(task, 'End').click()
  await expect(task).toHaveCount(0)

  await button(sidebar(page), /^Settings/).click()
  await page.getByRole('tab', { name: 'Agents' }).click()
  await page.getByRole('tab', { name: 'Activity' }).click()
  await expect(task).toContainText('Ada asked for that')
  await page.getByRole('tab', { name: 'Permissions' }).click()
  await button(page, 'Revoke').click()
  await expect(button(page, 'Revoke')).toHaveCount(0)
  expect((await home.call('grants.list', {})).grants).toEqual([])
})
