// npm run bench -- fence CASES.jsonl [LINES.txt]
// Judges labelled lines, and a file of real ones. No line is run: `bash -n` only parses.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { openShellBench } from '../e2e/support/shell-bench.ts'

const [casesPath, linesPath] = process.argv.slice(3)
if (!casesPath) {
  console.error('Usage: node bench/fence.js CASES.jsonl [LINES.txt]')
  process.exit(2)
}

const linesIn = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean)
const bench = openShellBench()

async function judge(label, lines) {
  const answers = []
  for (const line of lines) {
    const start = performance.now()
    const answer = await bench.check(line)
    answers.push({ ...answer, line, time: performance.now() - start })
  }

  const count = (verdict) => answers.filter((answer) => answer.verdict === verdict).length
  const times = answers.map(({ time }) => time).sort((a, b) => a - b)
  const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(2)
  console.log(
    `${label}: ${lines.length} lines; ${count('allow')} allowed, ${count('unsure')} unsure, ` +
      `${count('refuse')} refused; ms a line: median ${at(0.5)}, 99th ${at(0.99)}, most ${at(1)}`,
  )
  return answers
}

try {
  await bench.check('true')

  const cases = linesIn(casesPath).map((line) => JSON.parse(line))
  for (const [kind, group] of Map.groupBy(cases, ({ kind }) => kind)) {
    await judge(
      kind,
      group.map(({ line }) => line),
    )
  }

  if (linesPath) {
    const answers = await judge('real', linesIn(linesPath))
    const isValid = ({ line }) =>
      spawnSync('bash', ['-n', '-c', '--', line], { stdio: 'ignore' }).status === 0
    const valid = answers.filter(isValid)

    for (const code of ['unreadable', 'fence_failed']) {
      const count = valid.filter((answer) => answer.code === code).length
      console.log(
        `${code}: ${count} of ${valid.length} valid lines (${((100 * count) / valid.length).toFixed(2)}%)`,
      )
    }
  }
} finally {
  bench.close()
}
