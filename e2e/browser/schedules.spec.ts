import { expectAccessible } from './support/access.ts'
import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

const prompt = 'Tell Ada to water the tomatoes.'

test('a schedule made by an agent fires after a restart, exactly once', async ({
  page,
  home,
  croft,
  model,
}) => {
  await home.call('agents.update', { agent: 'Fern', cadences: false })
  model.script(
    calling('schedule', { action: 'prompt', text: prompt, when: 'in 10 seconds' }),
    'I will.',
  )
  model.always('The tomatoes need water.')
  await say(page, 'Nudge me about the tomatoes in a moment.')
  await expect(transcript(page)).toContainText('I will.')
  const [{ id, nextRuns }] = (await home.call('schedules.list')).schedules
  await home.stop('SIGKILL')
  await page.goto('about:blank')
  expect(model.requests).toHaveLength(2)

  await expect.poll(() => Date.now(), { timeout: 20_000 }).toBeGreaterThan(Date.parse(nextRuns[0]))
  const second = await croft.serve()
  const statesIn = async (served) =>
    (await served.call('schedules.runs', { id })).runs.map(({ state }) => state)
  await expect.poll(() => statesIn(second)).toEqual(['done'])
  await second.stop('SIGKILL')

  // Once this reminder has come, the third Croft has looked at all that is due.
  const third = await croft.serve()
  const reminder = { kind: 'reminder', name: 'Tick', prompt: 'Tick.' } as const
  await third.call('schedules.create', { ...reminder, at: new Date().toISOString() })
  await page.goto(`${third.url}/#token=${third.token}`)
  await expect(page.getByRole('heading', { name: 'Today', exact: true })).toBeVisible()
  await expect(page.getByRole('main')).toContainText('Reminder: Tick.')
  await expect(page.getByRole('main')).toContainText('The tomatoes need water.')
  await expectAccessible(page)

  expect(await statesIn(third)).toEqual(['done'])
  expect(model.requests).toHaveLength(3)
  expect(JSON.stringify(model.requests[2].body.messages.at(-1))).toContain(prompt)
  await expect(sidebar(page)).toContainText(prompt)
  await expect(button(page, 'Open the conversation')).toBeVisible()
})
