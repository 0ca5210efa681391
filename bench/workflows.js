// A foreach over 10,000 items, beside one over 1,000: npm run bench -- workflows
import assert from 'node:assert/strict'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { homeAt } from '../main/base/home/index.ts'
import { unwrap } from '../main/contract/index.ts'
import { openRuntime } from '../main/hosts/runtime/index.ts'
import { sideBySide } from './timing.js'

const sizes = [1000, 10_000]
const rounds = 7
// Linear is 10×. The rest is room for noise.
const target = 12

const yaml = `
name: each
steps:
  - id: each
    type: foreach
    config:
      items: "{{ input.items }}"
      steps:
        - { id: say, type: log, config: { message: "item {{ item }} of {{ input.items.length }}" } }
`

process.env.CROFT_KEYCHAIN = 'off'
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'croft-bench-')))
const runtime = await openRuntime({ home: homeAt(join(folder, 'home')) })
const call = async (method, input) => unwrap(await runtime.call(runtime.owner(), method, input))

const runOver = (count) => async () => {
  const items = Array.from({ length: count }, (_, index) => index)
  const { output } = await call('workflows.run', { name: 'each', input: { items }, wait: true })
  assert.deepEqual(output.at(-1), { message: `item ${count - 1} of ${count}` })
}

try {
  await call('home.setUp', { name: 'Bench' })
  await call('workflows.publish', { yaml })

  const delays = monitorEventLoopDelay({ resolution: 1 })
  delays.enable()
  const [small, large] = await sideBySide(rounds, sizes.map(runOver), { warmUps: 1 })
  const ratio = large / small

  console.log(`${cpus().length} × ${cpus()[0].model}; Node ${process.version}\n`)
  console.log('| Measure | 10,000 items | 1,000 items | Ratio | Target |\n|---|---|---|---|---|')
  const cells = [`${large.toFixed(0)} ms`, `${small.toFixed(0)} ms`, `${ratio.toFixed(1)}×`]
  const verdict = `${target}× ${ratio <= target ? 'met' : 'MISSED'}`
  console.log(`| ${['A foreach of one log step', ...cells, verdict].join(' | ')} |`)
  console.log(`\nThe main thread's longest pause: ${(delays.max / 1e6).toFixed(0)} ms.`)
} finally {
  await runtime.close()
  rmSync(folder, { recursive: true, force: true })
}
