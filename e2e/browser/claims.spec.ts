import { expectAccessible } from './support/access.ts'
import { button, calling, expect, say, sidebar, test, transcript } from './support/fixtures.ts'

const greeting = (word: string) => `name: greet
steps:
  - id: say
    type: exec
    config: { command: [printf, "%s", "${word} {{ input.who }}"] }
`
const command = ['test', '{{ subject.output.stdout }}', '=', 'hello {{ subject.input.who }}']
const claims = [{ text: 'Greets by name', checks: [{ type: 'exec', config: { command } }] }]
const input = { who: 'Ada' }

test('a claim is unknown, supported, stale and refuted, a to-do is answered, and the agent is woken once', async ({
  page,
  home,
  model,
}) => {
  const pane = page.getByRole('complementary', { name: 'Claims' })
  const claim = pane.getByRole('article', { name: 'Greets by name' })
  const dialog = page.getByRole('dialog')
  const wakes = transcript(page).getByRole('article').filter({ hasText: 'What Fern was told' })
  const run = () => home.call('workflows.run', { name: 'greet', input, wait: true })

  await test.step('unknown, whatever the reply says', async () => {
    await expect(button(page, /^Claims/)).toHaveCount(0)
    model.script(
      calling('workflows', { action: 'publish', source: greeting('hello'), claims }),
      'It works perfectly.',
    )
    await say(page, 'Build me a greeter.')
    const unsupported = transcript(page).getByRole('group', { name: 'Claims not supported' })
    await expect(unsupported).toContainText('UnknownGreets by name')

    await button(page, 'Claims: 1 unverified').click()
    await expect(claim).toContainText('Unknown')
  })

  await test.step('supported, and the agent is woken with that', async () => {
    model.script(
      calling('workflows', { action: 'run', name: 'greet', input }),
      'It waits for your yes.',
      'Now the evidence is in.',
    )
    await say(page, 'Try it.')
    await expect(transcript(page)).toContainText('It waits for your yes.')
    await button(page, 'Allow').click()

    await expect(claim).toContainText('Supported')
    await expect(transcript(page)).toContainText('Now the evidence is in.')
    await expect(wakes).toContainText('SupportedGreets by name')
    await expect(transcript(page).getByRole('article', { name: 'You' })).toHaveCount(2)
  })

  await test.step('stale after a republish', async () => {
    await home.call('workflows.publish', { yaml: greeting('go away') })
    await expect(claim).toContainText('Stale')
  })

  await test.step('a claim is added, and what was typed outlasts a fault', async () => {
    await button(pane, 'Add a claim').click()
    await dialog.getByLabel('What it should do').fill('Sounds friendly')
    await dialog.getByLabel('Command', { exact: true }).fill('true && true')
    await page.keyboard.press('Enter')
    await expect(dialog.getByRole('alert')).toContainText('No shell runs the command')
    await page.keyboard.press('Escape')

    await button(pane, 'Add a claim').click()
    await expect(dialog.getByLabel('What it should do')).toHaveValue('Sounds friendly')
    await dialog.getByRole('radio', { name: 'A question' }).check()
    await dialog.getByLabel('Question', { exact: true }).fill('Is it friendly?')
    await page.keyboard.press('Enter')
    await expect(dialog).toBeHidden()
  })

  const todo = pane.getByRole('article', { name: 'Is it friendly?' })
  const friendly = pane.getByRole('article', { name: 'Sounds friendly' })

  await test.step('refuted, under a to-do', async () => {
    await run()
    await expect(claim).toContainText('Refuted')
    await expect(pane.getByRole('article')).toHaveText([/go away Ada/, /Refuted/, /Unknown/])
    await expect(button(page, /^Claims: 1 refuted, 1 waiting for you/)).toBeVisible()

    await button(claim, 'Timeline').click()
    await expect(claim.getByRole('listitem')).toHaveText([/Refutes v2/, /Supports v1/])
    await expectAccessible(page)
  })

  await test.step('the to-do is answered', async () => {
    await todo.getByLabel('A note on what you saw').fill('It is rude.')
    await button(todo, 'Refutes').click()
    await expect(todo).toHaveCount(0)
    await expect(friendly).toContainText(/Refuted.*Asserted only.*It is rude\..*Asserted by Ada/)
  })

  await expect(wakes).toHaveCount(1)
  expect(JSON.stringify(model.requests.at(-1)!.body).match(/\[From Croft/g)).toHaveLength(1)

  await test.step('evidence leads to its run, and new words start unknown', async () => {
    await button(friendly, 'Open the run').click()
    await expect(page.getByRole('main')).toContainText('go away Ada')

    await button(friendly, 'Change the claim').click()
    await page.getByRole('menuitem', { name: 'Reword…' }).click()
    await dialog.getByLabel('What it should do').fill('Is brief')
    await page.keyboard.press('Enter')
    await expect(pane.getByRole('article', { name: 'Is brief' })).toContainText('Unknown')
  })

  await test.step('the switch takes the pane and its button away', async () => {
    await button(sidebar(page), /^Settings/).click()
    await page.getByRole('switch', { name: 'Claims' }).click()
    await expect(pane).toHaveCount(0)
    await expect(button(page, /^Claims/)).toHaveCount(0)
  })
})
