// How a project's first reading grows, and what a rerun costs: npm run bench -- inventory [--rounds 3]
import assert from 'node:assert/strict'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { writeFiles } from '../e2e/support/project-folders.ts'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { startHome } from './homes.js'
import { git, median, ratioHeading, reportRatio } from './timing.js'

const options = { rounds: { type: 'string', default: '3' } }
const rounds = Number(parseArgs({ options, allowPositionals: true }).values.rounds)

const folderOf = (number) => `part${Math.floor(number / 50)}`
const repeated = (write) => Array.from({ length: 8 }, (_, at) => write(at)).join('\n')

/** Some 45 lines that import two earlier modules. One file in five is Python. */
function moduleOf(number) {
  const earlier = [number - 5, number - 55].filter((other) => other >= 0)
  if (number % 5 === 4) {
    const imports = earlier.map((other) => `import ${folderOf(other)}.m${other}\n`).join('')
    const body = (at) =>
      `def f${at}(items):\n    kept = [x for x in items if x > ${number}]\n    total = sum(kept)\n    return total * ${at}\n`
    return [`${folderOf(number)}/m${number}.py`, imports + repeated(body)]
  }
  const imports = earlier.map(
    (other) => `import * as m${other} from '../${folderOf(other)}/m${other}.ts'\n`,
  )
  const body = (at) =>
    `export function f${at}(items: number[]): number {\n  const kept = items.filter((x) => x > ${number})\n  return kept.length * ${at}\n}\n`
  return [`${folderOf(number)}/m${number}.ts`, imports.join('') + repeated(body)]
}

async function measure(model, count) {
  const home = await startHome(model)
  try {
    const files = Object.fromEntries(Array.from({ length: count }, (_, at) => moduleOf(at)))
    const path = writeFiles(join(home.folder, 'project'), files)
    git(path, 'init', '--quiet')
    git(path, 'add', '--all')
    const { id } = await home.call('projects.add', { path })

    async function diagnose(cycles) {
      const start = performance.now()
      const { findings } = await home.call('projects.diagnose', { id })
      assert.equal(findings.filter(({ rule }) => rule === 'import-cycle').length, cycles)
      return performance.now() - start
    }

    const first = await diagnose(0)
    // The edit closes a cycle, so a rerun that missed it would fail.
    appendFileSync(join(path, 'part0/m0.ts'), "import './m5.ts'\n")
    const rerun = await diagnose(1)
    const megabytes = home.peakMegabytes()
    await home.restart(() => appendFileSync(join(path, 'part0/m1.ts'), "import './m6.ts'\n"))
    return { first, rerun, megabytes, restarted: await diagnose(2) }
  } finally {
    await home.dispose()
  }
}

const model = await startScriptedModel()
const samples = new Map([1000, 5500, 10_000].map((count) => [count, []]))
for (let round = 0; round < rounds; round++)
  for (const [count, taken] of samples) taken.push(await measure(model, count))
await model.close()

const at = (count, what = 'first') => median(samples.get(count).map((sample) => sample[what]))
console.log(ratioHeading)
reportRatio('First run, 10,000 files against 1,000', [at(10_000), at(1000)], 10)
reportRatio('The last 4,500 files against the 4,500 before', [
  at(10_000) - at(5500),
  at(5500) - at(1000),
])
for (const count of [1000, 10_000]) {
  const files = `${count.toLocaleString('en')} files`
  reportRatio(`Rerun after one edit, ${files}`, [at(count, 'rerun'), at(count)], 0.2)
  reportRatio(`The same after a restart, ${files}`, [at(count, 'restarted'), at(count)])
}
console.log(`Peak memory at 10,000 files: ${at(10_000, 'megabytes').toFixed(0)} MB.`)
