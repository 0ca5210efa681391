// Draws the icons of the three systems from the app's own: node packaging/make-icons.js
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { chromiumPath, offlineFlags } from '../e2e/browser/support/chromium.ts'

const folder = join(import.meta.dirname, 'icons')
const drawing = readFileSync(join(import.meta.dirname, '../renderer/ui/icon.svg'), 'utf8')

const linuxSizes = [16, 32, 48, 64, 128, 256, 512]
const windowsSizes = [16, 24, 32, 48, 64, 256]
/** The types of an .icns file's entries that hold a PNG, each with its pixels. */
const macSizes = {
  ic11: 32,
  ic12: 64,
  ic07: 128,
  ic08: 256,
  ic13: 256,
  ic09: 512,
  ic14: 512,
  ic10: 1024,
}
/** Icons in the Dock leave this much of each side free. */
const macMargin = 100 / 1024

async function draw(page, size, margin = 0) {
  await page.setViewportSize({ width: size, height: size })
  await page.setContent(`<body style="margin: ${size * margin}px; display: grid">${drawing}`)
  return page.screenshot({ omitBackground: true })
}

function ico(images) {
  const index = Buffer.alloc(6 + 16 * images.length)
  index.writeUInt16LE(1, 2)
  index.writeUInt16LE(images.length, 4)

  let offset = index.length
  for (const [number, { size, png }] of images.entries()) {
    const entry = index.subarray(6 + 16 * number)
    // A width or height of 0 means 256.
    entry.fill(size % 256, 0, 2)
    entry.writeUInt16LE(1, 4)
    entry.writeUInt16LE(32, 6)
    entry.writeUInt32LE(png.length, 8)
    entry.writeUInt32LE(offset, 12)
    offset += png.length
  }
  return Buffer.concat([index, ...images.map(({ png }) => png)])
}

/** An .icns file and each of its entries have the same head: a type, and the whole length. */
function icnsBlock(type, content) {
  const head = Buffer.alloc(8)
  head.write(type)
  head.writeUInt32BE(head.length + content.length, 4)
  return Buffer.concat([head, content])
}

const browser = await chromium.launch({ executablePath: chromiumPath, args: offlineFlags })
try {
  const page = await browser.newPage()
  mkdirSync(join(folder, 'linux'), { recursive: true })
  for (const size of linuxSizes)
    writeFileSync(join(folder, `linux/${size}x${size}.png`), await draw(page, size))

  const images = []
  for (const size of windowsSizes) images.push({ size, png: await draw(page, size) })
  writeFileSync(join(folder, 'icon.ico'), ico(images))

  const entries = []
  for (const [type, size] of Object.entries(macSizes))
    entries.push(icnsBlock(type, await draw(page, size, macMargin)))
  writeFileSync(join(folder, 'icon.icns'), icnsBlock('icns', Buffer.concat(entries)))
} finally {
  await browser.close()
}
