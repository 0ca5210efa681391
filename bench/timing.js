import { execFileSync } from 'node:child_process'
import { EventSourceParserStream } from 'eventsource-parser/stream'

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return sorted[Math.floor(sorted.length / 2)]
}

/**
 * The median milliseconds of each job. They take turns, so that a busy moment slows all alike.
 * A job that returns a number has timed itself.
 */
export async function sideBySide(rounds, jobs, { warmUps = 3 } = {}) {
  const times = jobs.map(() => [])
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now()
      const result = await job(round)
      const elapsed = typeof result === 'number' ? result : performance.now() - start
      if (round >= warmUps) times[index].push(elapsed)
    }
  }
  return times.map(median)
}

/** The JSON of each event of a stream, as it arrives. */
export async function* eventsIn({ body }) {
  const text = body.pipeThrough(new TextDecoderStream())
  for await (const { data } of text.pipeThrough(new EventSourceParserStream()))
    yield JSON.parse(data)
}

export function run(folder, program, ...args) {
  const options = { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' }
  return execFileSync(program, args, options)
}

const gitSettings = [
  'user.name=Bench',
  'user.email=bench@example.com',
  'gc.auto=0',
  'commit.gpgsign=false',
]

export function git(folder, ...args) {
  return run(folder, 'git', ...gitSettings.flatMap((setting) => ['-c', setting]), ...args)
}

export const ratioHeading = '| Measure | Croft | Against | Ratio | Target |\n|---|---|---|---|---|'

export function reportRatio(measure, [ours, theirs], target) {
  const ratio = ours / theirs
  const cells = [`${ours.toFixed(1)} ms`, `${theirs.toFixed(1)} ms`, `${ratio.toFixed(3)}×`]
  const verdict = target ? `${target}× ${ratio <= target ? 'met' : 'MISSED'}` : 'none'
  console.log(`| ${[measure, ...cells, verdict].join(' | ')} |`)
}
