import type { Page } from '@playwright/test'
import { button, expect, sidebar, test } from './support/fixtures.ts'

/** A class name in each, which minifying leaves as it is. */
const marks = {
  editor: 'cm-scroller',
  terminal: 'xterm-rows',
  usageChart: 'day-chart-bar',
  beliefChart: 'plot-newest',
}

/** Which of the heavy parts are in the scripts that the page has fetched. */
async function heavyParts(page: Page): Promise<string[]> {
  const code = await page.evaluate(async () => {
    const fetched = new Set(performance.getEntriesByType('resource').map(({ name }) => name))
    const scripts = [...fetched].filter((name) => name.endsWith('.js'))
    return (await Promise.all(scripts.map(async (name) => (await fetch(name)).text()))).join()
  })
  return Object.entries(marks).flatMap(([part, mark]) => (code.includes(mark) ? part : []))
}

test('the first screens load no editor, terminal or chart, and each comes when it is wanted', async ({
  page,
  home,
}) => {
  await page.evaluate(() => performance.setResourceTimingBufferSize(10_000))
  expect(await heavyParts(page)).toEqual([])
  await button(sidebar(page), /^Today/).click()
  await expect(page.getByRole('main').getByRole('tab').first()).toBeVisible()
  expect(await heavyParts(page)).toEqual([])

  await home.call('notes.write', { id: home.note('figs.md'), text: 'Figs ripen late.' })
  await page.keyboard.press('ControlOrMeta+k')
  await page.getByRole('combobox', { name: 'Search and commands' }).fill('ripen')
  await page.getByRole('option', { name: 'figs' }).click()
  await page.getByRole('tab', { name: 'Edit' }).click()
  await expect.poll(() => heavyParts(page)).toEqual(['editor'])

  for (const [screen, part] of [
    [/^Usage/, 'usageChart'],
    [/^Sensorium/, 'beliefChart'],
    [/^Terminal/, 'terminal'],
  ] as const) {
    await button(sidebar(page), screen).click()
    await expect.poll(() => heavyParts(page)).toContain(part)
  }
})
