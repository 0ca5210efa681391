import { join } from 'node:path'
import { writeFiles } from '../support/project-folders.ts'
import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

test('a person reads a diagnosis, mends a cycle, walks the modules and accepts a proposal', async ({
  page,
  home,
  croft,
}) => {
  const path = writeFiles(join(croft.folder, 'shop'), {
    'package.json': '{"scripts": {"start": "node src/cart.js"}}',
    'AGENTS.md': '# Money\nPrices are <b>whole</b> cents.',
    '.env': 'KEY=hunter22',
    'src/cart.js': "import { price } from './prices.js'\nimport 'zod'\nexport function total() {}",
    'src/prices.js': "import './cart.js'\nexport const price = 1",
    'tools/report.py': 'print(1)\n'.repeat(1200),
  })
  await home.call('projects.add', { path })
  const tab = (name) => page.getByRole('tab', { name }).click()
  const list = (name) => page.getByRole('list', { name, exact: true })

  await button(sidebar(page), 'Work').click()
  await button(page, /^shop/).click()
  await tab('Diagnosis')
  await expect(list('Import cycles')).toContainText('src/cart.js → src/prices.js → src/cart.js', {
    timeout: 30_000,
  })
  await expectAccessible(page)
  writeFiles(path, { 'src/prices.js': 'export const price = 1' })
  await button(page, 'Read again').click()
  await expect(list('Import cycles')).toBeHidden()
  await expect(list('Missing tests')).toBeVisible()

  await tab('Modules')
  await expect(page.getByText('3 modules')).toBeVisible()
  await page.getByRole('searchbox', { name: /Find a path/ }).fill('total')
  await expect(page.getByText('1 module', { exact: true })).toBeVisible()
  await button(page, /^src\/cart/).click()
  await expect(list('Exports')).toContainText('total')
  await button(list('Imports'), 'src/prices.js').click()
  await expect(list('Imported by')).toHaveText('src/cart.js')
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await tab('Inventory')
  await expect(list('Left out')).toContainText('.env')
  await button(page, 'Scripts (1)').click()
  await expect(list('Scripts')).toContainText('node src/cart.js')
  await button(page, 'Propose as memory').click()
  await expect(page.getByText('In your inbox: 1 proposal.')).toBeVisible()
  await expectAccessible(page)
  await button(page, 'Open the inbox').click()
  const card = page.getByRole('article', { name: /From AGENTS.md in shop/ })
  await expect(card).toContainText('Prices are <b>whole</b> cents.')
  await button(card, 'Accept').click()
  await expect(card).toBeHidden()
  expect((await home.call('governed.list', {})).total).toBe(1)
})
