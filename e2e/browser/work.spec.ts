import { expectAccessible } from './support/access.ts'
import { button, expect, sidebar, test } from './support/fixtures.ts'

const yaml = (lastType: string) => `name: chores
steps:
  - id: each
    type: foreach
    config:
      items: "{{ input.names }}"
      steps: [{ id: say, type: log, config: { message: "<b>{{ item }}</b> is next" } }]
  - { id: rest, type: ${lastType}, depends: [each], config: { seconds: 600 } }
`

test('a person starts from an example, mends their YAML, publishes, watches a run and cancels it', async ({
  page,
  home,
}) => {
  const editor = page.getByRole('textbox', { name: 'Workflow YAML' })
  const step = (name: RegExp) =>
    button(page.getByRole('list', { name: 'Steps', exact: true }), name)
  const state = page.getByRole('status', { name: 'State of the run' })
  const { examples } = await home.call('workflows.examples')

  await button(sidebar(page), 'Work').click()
  await page
    .getByRole('list', { name: 'Examples' })
    .getByText(examples[0]!.name, { exact: true })
    .click()
  await expect(editor).toContainText(`name: ${examples[0]!.name}`)

  await editor.press('ControlOrMeta+a')
  await page.keyboard.insertText(yaml('wiat'))
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('Line 8')
  await expect(page.locator('.cm-lintRange-error').first()).toContainText('id: rest')
  await expectAccessible(page)

  await page.reload()
  await expect(editor).toContainText('wiat')
  await editor.press('ControlOrMeta+a')
  await page.keyboard.insertText(yaml('wait'))
  await expect(step(/^rest wait/)).toContainText('After each')
  await button(page, 'Publish').click()
  await expect(page.getByRole('heading', { name: 'chores' })).toBeVisible()

  await button(page, 'Run').click()
  await page.getByLabel('names', { exact: true }).fill('Ada\nBen')
  await button(page.getByRole('dialog'), 'Run').click()
  await expect(step(/^rest/)).toContainText('Running')
  await step(/^say/).click()
  await expect(page.getByRole('group', { name: 'Output' })).toContainText('<b>Ben</b> is next')
  await button(page, 'Previous item').click()
  await expect(page.getByRole('group', { name: 'Output' })).toContainText('<b>Ada</b> is next')
  await expectAccessible(page)

  await button(page, 'Cancel run').click()
  await expect(state).toHaveText('Cancelled')
  await expect(step(/^rest/)).toContainText('Stopped')
  await expect(step(/^each/)).toContainText('Done')
})
