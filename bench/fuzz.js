// Fuzzes Croft's own parsers: npm run bench -- fuzz [--cases 1000] [--seed 1] [--only shell] [--first N]
import { parseArgs } from 'node:util'
import { fuzz } from '../e2e/support/fuzz/index.ts'
import { targets } from '../e2e/support/fuzz/targets.ts'

const number = (value) => ({ type: 'string', default: String(value) })
const { only, ...numbers } = parseArgs({
  allowPositionals: true,
  options: {
    cases: number(1000),
    seed: number(1),
    first: number(0),
    longest: number(200_000),
    only: { type: 'string' },
  },
}).values
const options = Object.fromEntries(
  Object.entries(numbers).map(([key, text]) => [key, Number(text)]),
)

console.log('| Parser | Read | Refused | Faults | Slowest |\n| --- | --- | --- | --- | --- |')
// A process each, so that one which dies hides no other.
for (const target of only ? only.split(',') : Object.keys(targets)) {
  const results = await fuzz({ ...options, only: target })
  const { read = [], refused = [], fault = [] } = Object.groupBy(results, ({ outcome }) => outcome)
  const slowest = results.reduce((most, { seconds = 0 }) => Math.max(most, seconds), 0)
  const counts = [read, refused, fault].map(({ length }) => length).join(' | ')
  console.log(`| ${target} | ${counts} | ${slowest.toFixed(2)} s |`)

  for (const { number, why } of fault.slice(0, 10))
    console.error(`--only ${target} --first ${number} --cases 1: ${why}`)
  if (fault.length > 0) process.exitCode = 1
}
