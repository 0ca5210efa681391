import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a context pack is made, goes out of date, and begins a conversation', async ({
  page,
  home,
}) => {
  const id = home.note('trip.md')
  await home.call('notes.write', { id, text: 'We leave at nine.' })
  await home.call('facts.add', { agent: 'Fern', text: 'Tea is at five.' })
  const dialog = page.getByRole('dialog')

  await button(sidebar(page), 'Decisions').click()
  await page.getByRole('tab', { name: 'Packs' }).click()
  await button(page, 'New context pack').click()
  await dialog.getByRole('checkbox', { name: 'trip.md' }).check()
  await expect(dialog.getByRole('group', { name: 'Sources to add' })).not.toContainText('governed/')
  await button(dialog, 'Make the pack').click()
  await expect(dialog).toContainText('up to date')

  await home.call('notes.append', { id, text: 'Bring boots.' })
  await expect(dialog).toContainText('out of date')
  await button(dialog, 'Refresh').click()
  await expect(dialog).toContainText('up to date')
  await expectAccessible(page)

  await button(dialog, 'Start a conversation').click()
  const card = page.getByRole('article', { name: 'Pack' })
  await button(card, /is given/).click()
  await expect(card).toContainText('Bring boots.')
})
