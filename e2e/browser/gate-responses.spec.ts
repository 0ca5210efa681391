import { expectAccessible } from './support/access.ts'
import { button, composer, expect, say, test, transcript } from './support/fixtures.ts'

test('each of the gate’s six responses shows in the transcript', async ({ page, home, model }) => {
  const shown = transcript(page)
  const replies = shown.getByRole('article', { name: 'Fern' })
  const responses = {
    toffee: 'warn',
    fudge: undefined,
    nougat: 'reground',
    candyfloss: 'escalate',
    liquorice: 'abandon',
  }
  for (const [word, response] of Object.entries(responses)) {
    const rule = { on: 'text', words: [word], response }
    await home.call('invariants.add', { agent: 'Fern', text: `No ${word}.`, rule })
  }

  await test.step('pass', async () => {
    const streaming = Promise.withResolvers<void>()
    model.script({ text: 'Soup is good.', hold: streaming.promise })
    await say(page, 'Lunch?')
    await expect(replies).toContainText('Not checked yet')
    streaming.resolve()
    await button(shown, /checked$/i).click()
    await expect(replies).toContainText('Nothing was found')
    await expect(replies).not.toContainText('Not checked yet')
  })

  await test.step('repair', async () => {
    model.script('Have some fudge.', 'Have a pear.')
    await say(page, 'Pudding?')
    await expect(replies.last()).toContainText('Have a pear.')
    await expect(shown).not.toContainText('Have some fudge.')
    await button(shown, 'What was held back, and why').click()
    await expect(shown).toContainText('Have some fudge.')
  })

  await test.step('re-ground', async () => {
    model.script('Have nougat.', 'Have a plum.')
    await say(page, 'Anything else?')
    await expect(replies.last()).toContainText('Have a plum.')
    await expect(shown).toContainText('starts afresh')
    expect(JSON.stringify(model.requests.at(-1)!.body)).not.toContain('Have a pear.')
  })

  await test.step('warn', async () => {
    model.script('A little toffee, then.')
    await say(page, 'Please?')
    await expect(replies.last().getByRole('note')).toContainText('Breaks a rule')
  })

  await test.step('escalate', async () => {
    model.script('Candyfloss at the fair.')
    await say(page, 'And on Saturday?')
    const card = page.getByRole('article', { name: 'A reply from Fern was held back' })
    await expect(card).toContainText('Candyfloss at the fair.')
    await expect(shown).not.toContainText('Candyfloss at the fair.')
    await button(card, 'Allow').click()
    await expect(replies.last()).toContainText('Ada let this reply through.')
  })

  await test.step('abandon', async () => {
    model.script('Liquorice every day.')
    await say(page, 'And on Sunday?')
    await expect(shown.getByRole('alert')).toContainText('This conversation was ended')
    await expect(composer(page)).toBeHidden()
    await expect(button(page, 'Retry')).toBeHidden()
    await expect(button(page, 'Make a restart pack')).toBeVisible()
    await expectAccessible(page)
  })
})
