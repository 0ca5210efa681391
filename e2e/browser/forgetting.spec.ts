import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a note is condensed and undone, deleted, and erased for good', async ({
  page,
  home,
  model,
}) => {
  const id = home.note('robin.md')
  const text = 'Robin likes olives.\nRobin is fond of olives, and asks for them often.\n'
  await home.call('notes.write', { id, text })
  const dialog = page.getByRole('dialog')

  async function choose(item: string) {
    await button(page, 'This note').click()
    await page.getByRole('menuitem', { name: item }).click()
    await button(dialog, item).click()
  }

  await button(sidebar(page), 'Memory').click()
  await button(page.getByRole('navigation', { name: 'Notes' }), /robin/).click()
  model.script('Robin likes olives.')
  await choose('Condense')
  await expect(dialog).toContainText('asks for them often')
  await button(dialog, 'Undo').click()
  await expect(dialog).toBeHidden()
  await expect(page.getByRole('region', { name: 'Note', exact: true })).toContainText(
    'asks for them often',
  )

  await choose('Delete')
  await page.getByRole('tab', { name: 'Forgotten' }).click()
  await button(page, 'Erase for good…').click()
  await expect(dialog).toContainText('2 versions of robin.md')
  await expectAccessible(page)
  await button(dialog, 'Erase for good').click()
  await button(dialog, 'Done').click()
  await expect(page.getByRole('list', { name: 'Forgotten notes' })).toContainText('An erased note')
})
