// The main thread while a tab prints: npm run bench -- terminal [--megabytes 100]
// Needs Linux, bubblewrap and, for the row with a real page, Chromium.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { chromium } from '@playwright/test'
import { chromiumPath, offlineFlags } from '../e2e/browser/support/chromium.ts'
import { createCroft } from '../e2e/support/croft-process.ts'
import { word } from './corpus.js'

const { values } = parseArgs({
  allowPositionals: true,
  options: { megabytes: { type: 'string', default: '100' } },
})
const megabytes = Number(values.megabytes)

/** One megabyte like a build's log: lines of 100 bytes, each with some colour. */
function logText() {
  const line = (number) => {
    const words = Array.from({ length: 8 }, (_, at) => word(number + at)).join(' ')
    return `${`\x1b[32m${number}\x1b[0m ${words}`.padEnd(99, '.').slice(0, 99)}\n`
  }
  return Array.from({ length: 10_000 }, (_, number) => line(number)).join('')
}

/** Each starts watching a tab, and returns what ends that. */
const viewers = {
  'No viewer': () => () => {},

  async 'A viewer that stalls'(served, id) {
    await served.call('terminals.read', { id })
    return () => {}
  },

  async 'A script that reads it all'(served, id) {
    let output = await served.call('terminals.read', { id })
    const reading = (async () => {
      let characters = 0
      while (!output.isLast) {
        output = await served.call('terminals.read', { id, after: output.offset })
        if (!output.redraw) characters += output.data.length
      }
      return characters
    })()
    return async () => assert.ok((await reading) >= megabytes * 1e6, 'The viewer missed output.')
  },

  async 'The pane, in Chromium'({ url, token }) {
    const browser = await chromium.launch({ executablePath: chromiumPath, args: offlineFlags })
    const page = await browser.newPage()
    await page.goto(`${url}/#token=${token}`)
    await page.getByRole('button', { name: 'More', exact: true }).click()
    await page.getByRole('button', { name: 'Terminal', exact: true }).click()
    await page.locator('.xterm-rows', { hasText: 'Fern' }).waitFor()

    return async () => {
      await page.locator('.xterm-rows', { hasText: 'printed-0' }).waitFor()
      await browser.close()
    }
  },
}

function peakMegabytes(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
}

function keeperOf(pid) {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')
    .trim()
    .split(' ')
    .find((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('terminal.worker'))
}

/** Times a call every 10 ms, until `isDone` says so of its answer. */
async function timeCalls(served, isDone) {
  const times = []
  for (;;) {
    const start = performance.now()
    const { tabs } = await served.call('terminals.list')
    times.push(performance.now() - start)
    if (isDone(tabs[0], times.length)) break
    await sleep(10)
  }

  times.sort((a, b) => a - b)
  const at = (share) => times[Math.floor((times.length - 1) * share)].toFixed(1)
  return `${at(0.5)} / ${at(0.99)} / ${at(1)} ms`
}

async function measure(name, watch) {
  const croft = createCroft()
  croft.env.SHELL = '/bin/bash'
  try {
    const served = await croft.serve()
    await served.call('home.setUp', { name: 'Bench' })
    const { workspace } = await served.call('agents.create', { name: 'Fern' })
    writeFileSync(join(workspace, 'log'), logText())

    const { id } = await served.call('terminals.open', { agent: 'Fern', columns: 120 })
    const { pid } = JSON.parse(readFileSync(join(croft.home, 'running.json'), 'utf8'))
    const finish = await watch(served, id)
    const idle = await timeCalls(served, (_tab, calls) => calls === 200)
    const before = [pid, keeperOf(pid)].map(peakMegabytes)

    const start = performance.now()
    const data = `for n in $(seq ${megabytes}); do cat log; done; echo printed-$?; exit\r`
    await served.call('terminals.write', { id, data })
    const busy = await timeCalls(served, (tab) => tab.ending)
    const speed = (megabytes * 1000) / (performance.now() - start)

    await finish()
    assert.match((await served.call('terminals.text', { id })).text, /printed-0/)
    const memory = [pid, keeperOf(pid)].map(
      (each, at) => `${before[at].toFixed(0)} → ${peakMegabytes(each).toFixed(0)} MB`,
    )
    console.log(`| ${[name, `${speed.toFixed(1)} MB/s`, idle, busy, ...memory].join(' | ')} |`)
  } finally {
    await croft.dispose()
  }
}

console.log(
  `${megabytes} MB on ${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}.`,
)
console.log('Calls are median / 99th percentile / slowest. Memory is the peak, before and after.\n')
console.log("| Viewer | Output | Calls, idle | Calls, printing | Croft's memory | The tab's |")
console.log('| --- | --- | --- | --- | --- | --- |')
for (const [name, watch] of Object.entries(viewers)) {
  if (name.includes('Chromium') && !chromiumPath) console.log(`| ${name} | not run: no Chromium |`)
  else await measure(name, watch)
}
