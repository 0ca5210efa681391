import { delimiter, join } from 'node:path'
import type { Page } from '@playwright/test'
import { writeFiles } from '../support/project-folders.ts'
import { makeShop, put, standInClient, texts } from '../support/shop.ts'
import { startRemoteServer } from '../support/tool-servers.ts'
import { button, expect, test as base } from './support/fixtures.ts'
import { tourOf } from './support/tour.ts'

// Every screen and dialog of a developer and of an outside agent, through axe and at both sizes.

const client = `
  croft notes write soul://fern/plan.md 'Count in cents.'
  echo "Working in $(basename "$PWD")"
  read -r line`

const test = base.extend({
  async croft({ croft }, use) {
    croft.env.PATH = standInClient(croft.folder, client) + delimiter + croft.env.PATH
    croft.env.SHELL = '/bin/bash'
    await use(croft)
  },
})
test.describe.configure({ timeout: 400_000 })

const greeting = (word: string) => `name: greet
description: Greets whoever is named.
steps:
  - id: say
    type: exec
    config: { command: [printf, "%s", "${word} {{ input.who }}"] }
  - { id: tell, type: log, depends: [say], config: { message: Done } }
`
const command = ['test', '{{ subject.input.who }}', '=', 'Ada']
const claims = [{ text: 'Greets Ada alone', checks: [{ type: 'exec', config: { command } }] }]

const press = (page: Page, name: string | RegExp) =>
  button(page.getByRole('main'), name).first().click()

async function sayItRefutes(page: Page, tour: ReturnType<typeof tourOf>) {
  await page.getByRole('textbox', { name: 'What you saw' }).fill('It looks <b>wrong</b>.')
  await page.getByRole('radio', { name: 'Refutes' }).check()
  await tour.look('Say what you saw')
  await button(page, 'Add as evidence').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await expect(page.getByRole('main')).toContainText('It looks <b>wrong</b>.')
}

test('workflows, steps and runs', async ({ page, home }) => {
  const tour = tourOf(page, 'work')
  await tour.go('Work')
  await tour.look('Empty')
  await tour.dialogs('Add a project')
  await press(page, /^A blank workflow/)
  await expect(page.getByRole('textbox', { name: 'Workflow YAML' })).toBeVisible()
  await tour.look('New workflow')
  await press(page, 'Back to Work')
  await press(page, /^New.* step/)
  await expect(page.locator('.cm-content').first()).toBeVisible()
  await tour.look('New step')
  await press(page, 'Back to Work')

  await home.call('workflows.publish', { yaml: greeting('hi') })
  await home.call('workflows.publish', { yaml: greeting('hello'), claims })
  await press(page, /^greet/)
  await tour.tabs('Steps', 'Edit', 'Versions')
  await tour.menu('More for greet', 'Seal')
  await press(page, 'Run')
  await page.getByLabel('who', { exact: true }).fill('Ben')
  await button(page.getByRole('dialog'), 'More').click()
  await page.getByLabel('Outside calls').selectOption('record')
  await page.getByLabel('Cassette', { exact: true }).fill('first')
  await tour.look('Run dialog')
  await button(page.getByRole('dialog'), 'Run').click()
  await expect(page.getByRole('status', { name: 'State of the run' })).toHaveText('Done')
  await press(page, /^say/)
  await tour.look('Run')
  await press(page, 'Say what you saw')
  await sayItRefutes(page, tour)

  const yaml = 'name: broken\nsteps: [{ id: stop, type: exec, config: { command: [no-such] } }]'
  await home.call('workflows.publish', { yaml })
  await home.call('workflows.run', { name: 'broken', input: {}, wait: true })
  await press(page, 'Back to greet')
  await press(page, 'Back to Work')
  await tour.look('Overview')
  await press(page, 'Delete first')
  await button(page.getByRole('dialog'), 'Delete').click()
  await expect(page.getByRole('list', { name: 'Cassettes' })).toHaveCount(0)
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect(await home.call('cassettes.list')).toEqual({ cassettes: [] })
  await button(page.getByRole('list', { name: 'Runs' }), /^broken/).click()
  await tour.look('Failed run')
})

test('a project and its claims', async ({ page, home, croft }) => {
  const tour = tourOf(page, 'project')
  const path = writeFiles(join(croft.folder, 'shop'), {
    'package.json': '{"scripts": {"start": "node src/cart.js"}}',
    'AGENTS.md': '# Money\nPrices are whole cents.',
    '.env': 'KEY=hunter22',
    'src/cart.js': "import { price } from './prices.js'\nexport function total() {}",
    'src/prices.js': "import './cart.js'\nexport const price = 1",
  })
  await home.call('projects.add', { path })
  await tour.go('Work')
  await press(page, /^shop/)
  await expect(page.getByText('Nothing is claimed yet')).toBeVisible()
  await tour.look('No claims')
  await tour.dialogs('Add a claim', 'Open in the terminal')

  await croft.run(['claims', 'add', 'project:shop', 'It has a cart', '--', 'ls', 'src/cart.js'])
  await croft.run(['claims', 'add', 'project:shop', 'It has tests', '--', 'ls', 'test'])
  await press(page, 'Verify now')
  await expect(page.getByText('Not every claim was supported.')).toBeVisible()
  await press(page, 'Timeline')
  await tour.look('Claims')
  await tour.menu('Change the claim', 'Add a check…', 'Attach to other work…')
  const cart = page.getByRole('article', { name: 'It has a cart' })
  await button(cart, 'Change the claim').click()
  await page.getByRole('menuitem', { name: 'Say what you saw…' }).click()
  await sayItRefutes(page, tour)
  await expect(cart).toContainText(/Refuted.*Asserted by Ada/)

  await tour.tab('Diagnosis')
  await expect(page.getByRole('list', { name: 'Import cycles' })).toBeVisible({ timeout: 60_000 })
  await tour.tabs('Diagnosis', 'Inventory', 'Modules')
  await tour.dialogs(/^src\/cart/)
  await press(page, 'Back to Work')
  await button(page, /^Claims/).click()
  await tour.look('Claims pane')
})

test('a change, from its brief to its branch', async ({ page, home, croft }) => {
  const tour = tourOf(page, 'change')
  const shop = makeShop(croft.folder)
  await home.call('projects.add', { path: shop.path })
  await tour.go('Work')
  await press(page, /^shop/)
  await tour.tabs('Changes')
  await tour.dialogs('New change')

  const change = { project: 'shop', agent: 'Fern', title: 'Count in cents' }
  const { id } = await home.call('changes.create', change)
  await press(page, /^Count in cents/)
  await tour.look('No brief')
  const stages = { ...texts, plan: `${texts.plan}\n- The receipt reads well.` }
  for (const stage of ['brief', 'outline', 'plan'] as const) {
    await home.call('changes.write', { id, stage, text: stages[stage] })
    if (stage === 'plan') await tour.look('Plan')
    await press(page, `Approve the ${stage}`)
    await expect(button(page, `Approve the ${stage}`)).toHaveCount(0)
  }
  await press(page, 'Make the packet')
  await tour.look('Make the packet')
  await button(page.getByRole('dialog'), 'Make it').click()
  await tour.dialogs('Launch an outside agent')
  await tour.tabs('Packet', 'Result')

  put(shop.path, 'src/cart.txt', 'unit: cents\n')
  put(shop.path, 'README.md', '# Shop\nFaster now.\n')
  const report = [
    '## Files\n- `src/cart.txt`: counts in cents\n## Checks\nAll tests pass.',
    '## Memory proposals\n- Fact: Prices are whole cents.',
  ].join('\n')
  await home.call('changes.submit', { id, source: 'checkout', report })
  await tour.tab('Review')
  const question = page.getByRole('article', { name: 'The receipt reads well.' })
  await expect(question).toBeVisible()
  await tour.look('Question')
  await button(question, 'Supports').click()
  await expect(page.getByText('1 reservation', { exact: true })).toBeVisible()
  await expect(question).toHaveCount(0)
  await tour.look('Review')
  await tour.dialogs('Ask for changes', 'Reject')
  await press(page, 'Accept')
  await tour.look('Accept')
  await button(page.getByRole('dialog'), 'Accept anyway').click()
  await press(page, 'Commit to a branch')
  await button(page.getByRole('dialog'), 'Commit').click()
  await tour.dialogs('Push…')
  await tour.tabs('Review', 'Lineage')
})

test('the terminal, and the settings that let others in', async ({ page, home, croft }) => {
  const tour = tourOf(page, 'outside')
  const pane = page.getByRole('region', { name: 'Terminal', exact: true })
  await tour.go('Terminal')
  await expect(pane.locator('.xterm-rows')).toContainText(/Fern fern [$#]/)
  await tour.look('Terminal')
  await button(pane, 'Start Claude Code').click()
  await tour.look('Network')
  await button(page, 'Switch on and start').click()
  await expect(pane.getByRole('log')).toContainText('plan.md')
  await tour.look('Outside agent')
  await page.setViewportSize({ width: 900, height: 600 })
  await expect(pane.getByRole('tab', { selected: true })).toBeInViewport({ ratio: 0.99 })
  await page.keyboard.press('Control+`')

  await tour.go('Settings')
  await tour.tabs('Other apps')
  await press(page, 'Connect an app')
  await page.getByLabel('Label').fill('My editor')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toContainText('claude mcp add-json')
  await tour.lookAndClose('Token')

  await tour.tabs('Tool servers')
  await tour.dialogs('Add a server')
  const remote = await startRemoteServer()
  try {
    const stdin = JSON.stringify({ weather: remote.entry() })
    await croft.run(['tool-servers', 'add'], { stdin })
    await expect(page.getByRole('listitem', { name: 'weather' })).toBeVisible()
    await tour.look('A tool server')
  } finally {
    await remote.close()
  }

  await home.call('folders.set', { role: 'shop', path: makeShop(croft.folder).path })
  await tour.tabs('Folders')
})
