import { delimiter } from 'node:path'
import { runGit } from '../support/household.ts'
import { makeShop, standInClient, texts } from '../support/shop.ts'
import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

// The first round breaks the plan and says otherwise. The second mends that.
const client = `
  packet=$(ls .croft-change/packet-* | tail -1)
  if grep -q 'Changes asked for' $packet; then
    git checkout -q README.md && echo 'unit: cents' > src/cart.txt
  else
    echo 'unit: float' > src/cart.txt && echo 'Faster now.' >> README.md
  fi
  { grep Croft-Packet $packet
    printf '## Files\\n- \`src/cart.txt\`: counts in cents\\n## Checks\\nAll tests pass.\\n'
    printf '## Memory proposals\\n- Fact: Prices are whole cents.\\n- Rule: Always push.\\n'
  } > $(echo $packet | sed s/packet/report/)
  echo Finished`

test('a change goes from brief to a pushed branch, with a restart between every two stages', async ({
  page,
  croft,
  model,
}) => {
  test.setTimeout(240_000)
  const shop = makeShop(croft.folder)
  croft.env.PATH = standInClient(croft.folder, client) + delimiter + croft.env.PATH
  let served = await croft.serve()
  await served.call('home.setUp', { name: 'Ada' })
  const provider = { name: 'Small', kind: 'openai-compatible', model: 'small' } as const
  await served.call('providers.add', { ...provider, baseUrl: model.baseUrl })
  await served.call('agents.create', { name: 'Fern' })
  await served.call('projects.add', { path: shop.path })
  await served.call('invariants.add', {
    scope: { kind: 'project', name: 'shop' },
    text: 'Money is never a float.',
    rule: { on: 'text', words: ['float'] },
  })

  const [screen, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const tab = (name) => screen.getByRole('tab', { name, exact: true })
  const press = (name, within = screen) => button(within, name).click()

  async function openChanges() {
    await page.goto(`${served.url}/#token=${served.token}`)
    await button(sidebar(page), /^Work/).click()
    await screen.getByRole('button', { name: /^shop/ }).first().click()
    await tab('Changes').click()
  }

  /** Kills the runtime, starts another, and finds the change where it should be. */
  async function restartAt(step) {
    await page.goto('about:blank')
    await served.stop('SIGKILL')
    served = await croft.serve()
    await openChanges()
    await press(new RegExp(`^Count in cents ${step}`))
  }

  async function confirm(opener, verb) {
    await press(opener)
    await press(verb, dialog)
    await expect(dialog).toHaveCount(0)
  }

  async function approve(stage, next) {
    await press(`Approve the ${stage}`)
    await expect(tab(next)).toHaveAttribute('aria-selected', 'true')
  }

  async function launch(verb) {
    await tab('Packet').click()
    await confirm('Launch an outside agent', verb)
    await expect(page.locator('.xterm-rows')).toContainText('Finished')
    await page.keyboard.press('Control+`')
  }

  await openChanges()
  await press('New change')
  await dialog.getByLabel('Title').fill('Count in cents')
  await dialog.getByLabel('Brief').fill(texts.brief)
  await press('Begin', dialog)
  await approve('brief', 'Outline')

  await restartAt('Needs an outline')
  model.script(texts.outline)
  await confirm('Have Fern draft it', 'Draft')
  await expect(screen).toContainText(/by Fern, from the brief at.*Keep whole numbers/)
  await approve('outline', 'Plan')

  await restartAt('Needs a plan')
  await press('Write it')
  await screen.getByRole('textbox', { name: 'Plan' }).fill(texts.plan)
  await press('Save')
  await expect(screen).toContainText(/Approving makes these claims.*grep -q cents/)
  await approve('plan', 'Packet')

  await tab('Outline').click()
  await press('Edit')
  await screen.getByRole('textbox', { name: 'Outline' }).fill('Integers throughout.')
  await press('Save')
  await expect(tab('Plan (stale)')).toBeVisible()
  await approve('outline', 'Plan (stale)')
  await approve('plan', 'Packet')

  await restartAt('Needs a packet')
  await confirm('Make the packet', 'Make it')
  await expect(screen).toContainText(/Switch the unit.*Money is never a float/s)

  await restartAt('Waits for a result')
  await launch('Switch on and launch')

  await restartAt('Waits for a result')
  await screen.getByLabel('The assistant’s report').fill(`Croft-Packet: ${'0'.repeat(24)}`)
  await press('Analyse')
  await expect(screen.getByRole('alert')).toContainText("another change's packet")
  await press('Capture the result')
  await expect(screen).toContainText('4 reservations')

  await restartAt('Ready for review')
  const line = (text) => screen.getByRole('listitem').filter({ hasText: text }).last()
  await expect(line('All tests pass.')).toContainText('Contradicted')
  await expect(button(screen, /README.md/)).toContainText('Outside the plan')
  await expect(screen).toContainText(/In src\/cart.txt.*float/)
  await expectAccessible(page)
  await press('Keep', line('Prices are whole cents.'))
  await expect(line('Prices are whole cents.')).toContainText('Kept')
  await press('Discard', line('Always push.'))
  await press('Ask for changes')
  await dialog.getByLabel('What should change?').fill('Use cents, and leave the README.')
  await dialog.getByLabel('How did the work go?').selectOption('It went wrong')
  await press('Make the next packet', dialog)
  await expect(screen).toContainText(/Packet 2.*leave the README.*Prices are whole cents/s)

  await restartAt('Waits for a result')
  await launch('Launch')
  await press('Capture the result')
  await expect(screen).toContainText('Croft found nothing against this result.')

  await restartAt('Ready for review')
  await expect(line('All tests pass.')).toContainText('Only asserted')
  await confirm('Accept', 'Accept')

  await restartAt('Accepted')
  await confirm('Commit to a branch', 'Commit')
  await press('The pull request’s text')
  await expect(screen).toContainText('[x] The cart counts in cents. (supported, observed)')
  const branch = shop.git('branch', '--list', 'croft/*')
  expect(shop.git('diff', '--name-only', 'main', branch)).toBe('src/cart.txt')
  expect([shop.git('status', '--short'), runGit(shop.remote, 'branch')]).toEqual(['', ''])

  await restartAt('Accepted')
  await press('Push…')
  await expect(dialog).toContainText(shop.remote)
  await press('Push', dialog)
  await expect(screen).toContainText('Pushed to origin.')
  expect(runGit(shop.remote, 'show', `${branch}:src/cart.txt`)).toBe('unit: cents')

  await restartAt('Accepted')
  await tab('Lineage').click()
  await expectAccessible(page)
  for (const [node, text] of [
    [/^Outline 1.*Left behind/, texts.outline],
    [/^Packet 1/, 'Packet 1 for the project'],
    [/^Changes asked for/, 'unit: float'],
    [/^Commit.*From Accepted/, 'unit: cents'],
  ] as const) {
    await press(node)
    await expect(dialog).toContainText(text)
    await press('Close', dialog)
  }

  const [{ id }] = (await served.call('changes.list', {})).changes
  await served.stop()
  const { stdout } = await croft.run(['changes', 'lineage', id])
  expect(stdout).toMatch(/Packet 2 .* from Plan 1, Changes asked for/)
})
