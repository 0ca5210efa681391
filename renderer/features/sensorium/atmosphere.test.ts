import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { paletteNames } from '../../../main/contract/index.ts'

const css = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')

function coloursOf(text, selector) {
  const [block] = text.split(`${selector} {`)[1].split('}')
  return Object.fromEntries(
    [...block.matchAll(/--([\w-]+): (#\w{6});/g)].map(([, ...pair]) => pair),
  )
}

function luminance(hex) {
  const [red, green, blue] = hex.match(/\w\w/g).map((pair) => {
    const level = parseInt(pair, 16) / 255
    return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4
  })
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue
}

test.for(['light', 'dark'])('every palette keeps text readable in the %s theme', (theme) => {
  const inks = coloursOf(css('../../ui/tokens.css'), theme === 'dark' ? "'dark']" : ':root')

  for (const palette of paletteNames.filter((name) => name !== 'croft')) {
    const surfaces = coloursOf(css('atmosphere.css'), `'${theme}'][data-atmosphere='${palette}']`)
    for (const surface of ['paper', 'sunken', 'raised']) {
      for (const ink of ['ink', 'ink-soft', 'moss', 'attention', 'failure']) {
        const [darker, lighter] = [inks[ink], surfaces[surface]].map(luminance).sort()
        expect((lighter + 0.05) / (darker + 0.05), `${ink} on ${palette}`).toBeGreaterThan(5)
      }
    }
  }
})
