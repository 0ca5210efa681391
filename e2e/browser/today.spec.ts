import { expectAccessible } from './support/access.ts'
import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

const row = (page, text) =>
  page.getByRole('main').getByRole('listitem').filter({ hasText: text }).first()
const tab = (page, name) => page.getByRole('tab', { name }).click()
const choose = async (page, name, item) => {
  await button(page.getByRole('main'), `More for ${name}`).click()
  await page.getByRole('menuitem', { name: item }).click()
}

test('a person corrects and forgets what was learned, and follows it to its source', async ({
  page,
  home,
  model,
}) => {
  const text =
    '- The dentist is on Harbour Street.\n- Ada dislikes green olives.\n- Ada loves figs.'
  model.script(calling('soul_vault', { action: 'append', note: 'memory/ada.md', text }), 'Noted.')
  await say(page, 'Some things about me')
  await expect(transcript(page)).toContainText('Noted.')
  await button(sidebar(page), /^Today/).click()
  await page.reload()

  await button(row(page, 'Harbour Street'), 'Correct').click()
  await page.getByLabel('What is true').fill('The dentist is on Mill Lane.')
  await button(page, 'Save').click()
  await expect(page.getByText('Harbour Street')).toHaveCount(0)
  await button(row(page, 'olives'), 'Forget').click()
  await button(page.getByRole('dialog'), 'Forget').click()
  await expect(page.getByText('olives')).toHaveCount(0)
  expect((await home.call('notes.read', { id: home.note('memory/ada.md') })).text).toContain(
    '- The dentist is on Mill Lane.\n- Ada loves figs.',
  )
  await expectAccessible(page)

  await button(row(page, 'figs'), 'Some things about me').click()
  await expect(transcript(page)).toContainText('Noted.')
})

test('a person sets up, runs, edits and pauses a schedule, and keeps a to-do list', async ({
  page,
  home,
  model,
}) => {
  model.always('Dry, with a cold wind.')
  await button(sidebar(page), /^Today/).click()
  await tab(page, 'Schedules')
  await button(page, 'New reminder').click()
  const form = page.getByRole('dialog')
  await form.getByLabel('What for').selectOption('Have Fern do something')
  await form.getByLabel('What it should do').fill('Weather')
  await form.getByLabel('When', { exact: true }).fill('some day')
  await expect(form).toContainText('does not name one moment')
  await form.getByLabel('How often').selectOption('On set days')
  await form.getByLabel('Days').selectOption('Monday to Friday')
  await expect(form).toContainText(/At 09:00, Monday through Friday.*Next:/)
  await expectAccessible(page)
  await button(form, 'Save').click()

  await choose(page, 'Weather', 'Run now')
  await button(page, 'Past runs').click()
  await expect(row(page, 'Weather')).toContainText('Dry, with a cold wind.')
  await choose(page, 'Weather', 'Edit')
  await form.getByLabel('At', { exact: true }).fill('07:30')
  await button(form, 'Save').click()
  await choose(page, 'Weather', 'Pause')
  await expect(row(page, 'Weather')).toContainText(/At 07:30, Monday through Friday.*paused/)
  await expectAccessible(page)

  await tab(page, 'To-do list')
  await page.getByLabel('New item').fill('Sweep the yard')
  await button(page, 'Add').click()
  await page.getByRole('checkbox', { name: 'Sweep the yard' }).click()
  await expect(button(page, '1 item done')).toBeVisible()
  const note = await home.call('notes.read', { id: home.note('todos/sweep-the-yard.md') })
  expect(note.text).toContain('status: done')
  await expectAccessible(page)
})
