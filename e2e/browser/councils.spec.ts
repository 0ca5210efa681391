import { expectAccessible } from './support/access.ts'
import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

function speaking({ body, system }) {
  const brief = JSON.stringify(body.messages.at(-1))
  const isMoss = system.includes('soul://moss')
  if (brief.includes('Write one synthesis')) return 'Plant the quince, though **Moss** fears frost.'
  if (brief.includes('Criticise'))
    return `Fair points.\n\nDissent: ${isMoss ? 'The frost will take it.' : 'none'}`
  if (!system.includes('soul://')) return { status: 400, body: 'No such model.' }
  return `${isMoss ? 'An apple is hardier.' : 'A quince suits the wall.'}\n\nVerdict: revise`
}

test('a council answers, shows a failure and the dissent, and goes on from a pick', async ({
  page,
  home,
  model,
}) => {
  await home.call('agents.create', { name: 'Moss' })
  model.always(speaking)
  const dialog = page.getByRole('dialog')
  const said = (name) => page.getByRole('article', { name })

  await button(sidebar(page), 'Councils').click()
  await button(page, 'Ask a council').click()
  await dialog.getByLabel('Your question').fill('Which tree should we plant?')
  await dialog.getByRole('checkbox', { name: /^Small/ }).check()
  await expectAccessible(page)
  await button(dialog, 'Begin').click()

  await expect(said('Fern’s synthesis')).toContainText('Plant the quince')
  await expect(said('Small’s answer')).toContainText('Failed')
  await expect(page.getByRole('region', { name: 'Where each stands' })).toContainText('The frost')
  await button(said('Moss’s answer'), 'Pick').click()
  await expect(page.getByText('It starts from Moss’s answer.')).toBeVisible()
  await expectAccessible(page)

  model.always({ text: 'Well', hold: new Promise(() => {}) })
  await button(page, 'Start another round').click()
  await expect(said('Moss’s answer')).toContainText('Thinking')
  await button(page, 'Cancel').click()
  await expect(page.getByText('You cancelled this round.')).toBeVisible()
})

test('a review is called from a proposal, which stays for the person', async ({
  page,
  home,
  model,
}) => {
  await home.call('agents.create', { name: 'Moss' })
  model.script(
    calling('soul_vault', { action: 'propose', text: 'We plant in March.' }),
    'Proposed.',
  )
  await say(page, 'Make it binding.')
  await expect(transcript(page)).toContainText('Proposed.')
  model.always(speaking)
  const dialog = page.getByRole('dialog')

  await button(sidebar(page), /^Inbox/).click()
  await button(page, 'Ask a council').click()
  await button(dialog, 'Begin').click()
  await expect(dialog.getByRole('alert')).toContainText('The price of "Small" is unknown')
  await dialog.getByRole('switch').check()
  await button(dialog, 'Begin').click()
  await expect(page.getByText('Advises changes')).toHaveCount(2)

  await button(page, 'Go to the inbox').click()
  await expect(button(page, 'See the review')).toBeVisible()
})

test("a pool is made, and a member's question comes to the asker's conversation", async ({
  page,
  home,
  model,
}) => {
  await home.call('agents.create', { name: 'Moss' })
  const dialog = page.getByRole('dialog')
  const tick = (group, name) => dialog.getByRole('group', { name: group }).getByLabel(name).check()

  await button(sidebar(page), /^Settings/).click()
  await page.getByRole('tab', { name: 'Pools' }).click()
  await button(page, 'New pool').click()
  await dialog.getByLabel('Name').fill('Writing')
  await dialog.getByLabel('Kind of work').fill('Letters and lists')
  await tick('Who takes its tasks', 'Moss')
  await tick('Who may hand it tasks', 'Fern')
  await expectAccessible(page)
  await button(dialog, 'Save').click()
  await expect(page.getByText('From Fern to Moss')).toBeVisible()

  model.script(
    calling('dispatch', { pool: 'Writing', task: 'Write the shopping list.' }),
    calling('Write', { file_path: 'list.txt', content: 'Tea\n' }),
    'It is written.',
    'Moss wrote it.',
  )
  await page.keyboard.press('ControlOrMeta+1')
  await say(page, 'Get the list written.')
  const card = page.getByRole('article', { name: 'Moss wants to write list.txt, for Fern' })
  await expect(page.getByText('Moss is working on a task from Fern.')).toBeVisible()
  await button(card, 'Allow').click()
  await expect(transcript(page)).toContainText('Moss wrote it.')
})
