import { expectAccessible } from './support/access.ts'
import { button, expect, say, test, transcript } from './support/fixtures.ts'

test('a reply leads to its note, links lead on and back, and the palette finds the message', async ({
  page,
  home,
  model,
}) => {
  const text = 'Robin likes olives. See [[picnic_*list*|the list]], not `[[code]]`.'
  await home.call('notes.write', { id: home.note('memory/Robin.md'), text })
  model.script('Take olives.')
  await say(page, 'What would Robin like to eat?')
  await button(transcript(page), /1 search result it was given/).click()
  await transcript(page)
    .getByRole('list', { name: 'Recalled' })
    .getByRole('link', { name: 'Robin.md' })
    .click()

  const note = page.getByRole('region', { name: 'Note', exact: true })
  await expect(note.getByRole('link')).toHaveCount(0)
  await expect(note.getByTitle('There is no such note.')).toHaveText('the list')
  await home.call('notes.append', { id: home.note('memory/Robin.md'), text: 'Ask [[Wren]] too.' })
  await note.getByRole('link', { name: 'Wren' }).click()
  await button(page, 'Create').click()
  await expect(page.getByRole('heading', { name: 'memory/Wren.md' })).toBeVisible()
  await page.getByRole('tab', { name: 'Read' }).click()
  await button(note, /Robin\.md.*Ask \[\[Wren]] too/).click()
  await expect(note.getByRole('link', { name: 'Wren' })).toHaveAttribute('title', /Wren\.md/)

  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('combobox', { name: 'Search and commands' }).fill('take oliv')
  await expect(page.getByRole('dialog').getByText(/keywords only/)).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('option', { name: /What would Robin/ }).click()
  await expect(page.locator('[data-sought=true]')).toContainText('Take olives.')
})
