import { expectAccessible } from './support/access.ts'
import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

test('the meter previews each saving, and a summary can be read and undone', async ({
  page,
  home,
  model,
}) => {
  const [{ id: providerId }] = (await home.call('providers.list', {})).providers
  await home.call('providers.update', { id: providerId, contextWindow: 16_000 })
  model.always('Very well.')
  await say(page, 'The opening.')
  await expect(transcript(page)).toContainText('Very well.')
  const [{ id }] = (await home.call('conversations.list', {})).conversations
  for (let turn = 0; turn < 20; turn++)
    await home.call('conversations.send', { id, text: 'Olives and figs. '.repeat(90), wait: true })

  const { pressure } = await home.call('conversations.room', { id })
  const meter = button(page, /% full/)
  const shown = async () => parseInt(await meter.textContent()) / 100
  await expect.poll(shown).toBeCloseTo(pressure, 1)
  await meter.click()
  const choice = (name) => page.getByRole('listitem', { name, exact: true }).getByRole('button')
  await expect(choice('Clear old results')).toBeDisabled()
  await expectAccessible(page)
  model.script('**Intent:** a fruit salad.')
  await choice('Summarise').click()
  await expect(choice('Summarise')).toHaveText('Saves nothing')
  await page.keyboard.press('Escape')

  await button(transcript(page), 'What is carried over').click()
  await expect(transcript(page)).toContainText('Intent: a fruit salad.')
  expect(await shown()).toBeLessThan(pressure - 0.2)
  await meter.click()
  await button(page, 'Undo the last one').click()
  await expect(choice('Summarise')).toContainText('Free about')
})

test("a cadence's change shows in the feed, with its diff and Undo", async ({
  page,
  home,
  model,
}) => {
  await button(sidebar(page), /Settings/).click()
  await page.getByRole('tab', { name: 'Agents' }).click()
  await page.getByRole('tab', { name: 'Memory' }).click()
  await expect(page.getByText(/For a hundred replies, expect roughly/)).toBeVisible()
  await page.getByRole('switch', { name: 'Let it tend its memory' }).click()
  await expect(page.getByText('Next in 25 turns.')).toBeVisible()

  model.script(
    'Hello.',
    calling('soul_vault', { action: 'append', note: 'pets.md', text: 'Biscuit is a cat.' }),
    'Saved a fact.',
  )
  const { id } = await home.call('conversations.create', { agent: 'Fern' })
  await home.call('conversations.send', { id, text: 'My cat is Biscuit.', wait: true })

  const feed = page.getByRole('list', { name: 'What the cadences did' })
  await expect(feed).toContainText(/Subconscious.*changed memory/)
  await button(feed, 'Add to pets.md').click()
  await expect(feed).toContainText('Biscuit is a cat.')
  await expectAccessible(page)
  await button(feed, 'Undo').click()
  await expect(feed).toContainText('Undone')
})
