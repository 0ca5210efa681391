import { homeAt } from '../../main/base/home/index.ts'
import { openStore } from '../../main/base/store/index.ts'
import { createArrivals } from '../../main/records/conversations/arrivals.ts'
import { expect, say, sidebar, test as base, transcript } from './support/fixtures.ts'

const count = 1200

const test = base.extend({
  async home({ home, croft, page }, use) {
    await home.stop()
    const store = openStore(homeAt(croft.home))
    const [arrivals, at] = [createArrivals(store), new Date().toISOString()]
    store.transaction(() => {
      const owner = store.one<never>('SELECT id AS agentId, person_id AS personId FROM agents')
      const id = arrivals.create(owner, 'A long talk', at)
      for (let number = 1; number <= count; number++) {
        const text = number === 31 ? 'A word on quinces.' : `Message ${number}.`
        const blocks = JSON.stringify([{ type: 'text', text }])
        arrivals.append(id, { role: number % 2 ? 'user' : 'assistant', blocks, at })
      }
    })
    store.close()

    const served = await croft.serve()
    await page.goto(`${served.url}/#token=${served.token}`)
    await use({ ...home, ...served })
  },
})

test('a long conversation opens at its end, and keeps the reader’s place as the rest arrives', async ({
  page,
  model,
  home: _,
}) => {
  const held = Promise.withResolvers<void>()
  await page.route('**/api/conversations.read', async (route) => {
    if (route.request().postDataJSON().before) await held.promise
    await route.continue()
  })
  const message = (number: number) => transcript(page).getByText(`Message ${number}.`)
  const toTop = () => transcript(page).evaluate((list) => list.scrollTo({ top: 0 }))
  const seeAtTop = (number: number) =>
    expect(async () => {
      await toTop()
      await expect(message(number)).toBeInViewport({ timeout: 1000 })
    }).toPass()

  await sidebar(page).getByText('A long talk').click()
  await expect(message(count)).toBeInViewport()
  await seeAtTop(count - 99)

  held.resolve()
  await expect(transcript(page).locator(`[data-index="${count - 100}"]`)).toBeVisible()
  await expect(message(count - 99)).toBeInViewport()
  await seeAtTop(1)

  model.always('Still here.')
  await say(page, 'Hello')
  await expect(transcript(page).getByText('Still here.')).toBeInViewport()
})

test('a search leads to a message far from the end', async ({ page, home }) => {
  await home.call('index.settle', {})
  await expect(sidebar(page)).toBeVisible()
  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('combobox', { name: 'Search and commands' }).fill('quinces')
  await page.getByRole('option', { name: 'A long talk' }).click()

  await expect(transcript(page).locator('[data-sought="true"]')).toBeInViewport()
})
