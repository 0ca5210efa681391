import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Page } from '@playwright/test'

/** Checks everything in the light theme, and the colours again in the dark one. */
export async function expectAccessible(page: Page) {
  await page.emulateMedia({ reducedMotion: 'reduce' })
  await expect(page.getByText('Loading…')).toHaveCount(0)

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)

    const axe = new AxeBuilder({ page, axeSource: await missingSource(page) }).setLegacyMode()
    const { violations } = await (
      colorScheme === 'dark' ? axe.withRules('color-contrast') : axe
    ).analyze()
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`))
    expect.soft(serious).toEqual([])
  }
}

/** The builder would send and compile its megabyte of script for every check, unless given another. */
async function missingSource(page: Page) {
  const loaded = await Promise.all(
    page.frames().map((frame) => frame.evaluate(() => 'axe' in window)),
  )
  return loaded.every(Boolean) ? ';' : undefined
}
