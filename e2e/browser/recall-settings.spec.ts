import { serveTinyBert } from '../support/tiny-bert.ts'
import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a model is downloaded on a click, with a pause, and search then goes by meaning', async ({
  hub,
  home: _,
  page,
}) => {
  serveTinyBert(hub)
  hub.behave('hold')
  await button(sidebar(page), /^Settings/).click()
  await page.getByRole('tab', { name: 'Recall' }).click()
  await expect(page.getByText('Search is by keywords only.')).toBeVisible()
  expect(hub.requests).toEqual([])

  const row = page.getByRole('listitem', { name: 'E5 small' })
  await button(row, 'Download').click()
  await hub.held()
  await button(row, 'Pause').click()
  await expect(row).toContainText('Paused at')
  await expectAccessible(page)

  hub.behave('serve')
  await button(row, 'Resume').click()
  await expect(row).toContainText('Installed')
  await expect(page.getByText('by meaning with E5 small')).toBeVisible()
})
