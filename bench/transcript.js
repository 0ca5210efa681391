// A conversation of 10,000 messages in Chromium: npm run bench -- transcript
/* global requestAnimationFrame */
import { chromium } from '@playwright/test'
import { chromiumPath, offlineFlags } from '../e2e/browser/support/chromium.ts'
import { homeAt } from '../main/base/home/index.ts'
import { openStore } from '../main/base/store/index.ts'
import { addLongConversation, longTitle } from './big-home.js'
import { sentenceOf } from './corpus.js'
import { startHome } from './homes.js'
import { startPacedModel } from './paced-model.js'

const frames = 300
const model = await startPacedModel(() => ({ text: `${sentenceOf(1, 300)} Finis.` }))
const home = await startHome(model)
const browser = await chromium.launch({ executablePath: chromiumPath, args: offlineFlags })

async function fill() {
  await home.restart(() => {
    const store = openStore(homeAt(home.root))
    addLongConversation(store, store.one('SELECT id AS agentId, person_id AS personId FROM agents'))
    store.close()
  })
  await home.call('index.settle', {})
}

/** Runs in the page. With `pixels` of 0 it only watches. */
async function timeFrames(list, [count, pixels]) {
  const times = []
  for (let last = await new Promise(requestAnimationFrame); times.length < count;) {
    if (pixels) list.scrollBy(0, pixels)
    const now = await new Promise(requestAnimationFrame)
    times.push(now - last)
    last = now
  }
  return times.sort((a, b) => a - b)
}

try {
  await fill()
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  page.setDefaultTimeout(120_000)
  const devTools = await page.context().newCDPSession(page)
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' })
  const list = page.locator('.transcript')

  /** The time that the page's own thread has worked, which other programs do not add to. */
  async function workedMs() {
    const { metrics } = await devTools.send('Performance.getMetrics')
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000
  }

  async function reportFrames(measure, pixels) {
    const before = await workedMs()
    const times = await list.evaluate(timeFrames, [frames, pixels])
    const work = ((await workedMs()) - before) / frames
    const cells = [work, times[frames * 0.5], times[frames * 0.95]].map(
      (ms) => `${ms.toFixed(1)} ms`,
    )
    console.log(`| ${measure} | ${cells.join(' | ')} |`)
  }

  await page.goto(home.link())
  const entry = page.getByText(longTitle).first()
  await entry.waitFor()
  const [before, start] = [await workedMs(), performance.now()]
  await entry.dispatchEvent('click')
  await list.locator('[data-message]').last().waitFor()
  const [elapsed, work] = [performance.now() - start, (await workedMs()) - before]
  console.log(
    `It opens in ${elapsed.toFixed(0)} ms, of which the page works for ${work.toFixed(0)} ms.`,
  )
  await list.locator('[data-index="9999"]').waitFor()
  console.log(`All of it is there after ${(performance.now() - start).toFixed(0)} ms.\n`)

  console.log(
    "| While | The page's work a frame | Frames: median | 95th percentile |\n|---|---|---|---|",
  )
  await reportFrames('Scrolling up at 3,000 pixels a second', -50)
  await reportFrames('Scrolling up at 18,000 pixels a second', -300)

  const [{ id }] = (await home.call('conversations.list', {})).conversations
  await home.call('conversations.send', { id, text: 'Go on.' })
  await list.locator('[data-provisional="true"]').waitFor()
  await reportFrames('A reply streams in', 0)
} finally {
  await browser.close()
  model.close()
  await home.dispose()
}
