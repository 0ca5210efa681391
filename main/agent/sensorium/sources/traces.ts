import { z } from 'zod'
import { parseInput, toCroftError } from '../../../base/failures.ts'
import { CroftError, senseFrames, senseLimits, senseReport } from '../../../contract/index.ts'
import { type Evidence, type Frame, frameMs, toEvidence, weights } from '../plexus/index.ts'
import { framesFrom, gripTakesFrames, millisecondsOf } from './intake.ts'

/** One reading or one frame. `at` counts from the trace's start. */
export type Step = { at: number } & (
  { evidence: Evidence } | { source: string; weight: number; frame: Frame }
)

const notALine = 'It is not one whole JSON object. A trace has one on each line, and nothing else.'
const needed = { at: true, source: true } as const
const [reportLine, framesLine] = [senseReport.required(needed), senseFrames.required(needed)]

/** JSON Lines, each a report or some frames as they are sent, with `source` and `at`. */
export function parseTrace(text: string): Step[] {
  if (text.length > senseLimits.traceCharacters)
    throw new CroftError(
      'too_large',
      `A trace holds at most ${senseLimits.traceCharacters / 1e6} MB.`,
    )

  const lastHeard = new Map<string, number>()
  const steps = text.split(/\r\n?|\n/).flatMap((line, index) => {
    try {
      const found = line.trim() === '' ? [] : stepsOf(line.trim())
      for (const step of found) requireOrder(lastHeard, step)
      return found
    } catch (cause) {
      const why = cause instanceof SyntaxError ? notALine : toCroftError(cause).message
      throw new CroftError('invalid_input', `Line ${index + 1} of the trace: ${why}`, { cause })
    }
  })

  const [first] = steps.sort((one, other) => one.at - other.at)
  if (!first) throw new CroftError('invalid_input', 'The trace holds no reading.')
  if (lastHeard.size > senseLimits.sources)
    throw new CroftError('too_large', `A trace holds at most ${senseLimits.sources} series.`)
  if ((steps.at(-1)?.at ?? 0) - first.at > senseLimits.spanMs)
    throw new CroftError('too_large', 'A trace spans at most a day.')
  return steps.map((step) => ({ ...step, at: step.at - first.at }))
}

function stepsOf(line: string): Step[] {
  const json: unknown = JSON.parse(line)
  if ('frames' in parseInput(z.looseObject({}), json, 'a reading')) {
    const { source, at, quality, ...given } = parseInput(framesLine, json, 'frames')
    const weight = weights.outside * quality
    const frames = framesFrom(millisecondsOf(at), given)
    return frames.map((frame) => ({ at: frame.at, source, weight, frame }))
  }

  const { quality, ...report } = parseInput(reportLine, json, 'a reading')
  if (report.field === 'grip') throw gripTakesFrames()
  const at = millisecondsOf(report.at)
  return [{ at, evidence: toEvidence({ ...report, at }, weights.outside * quality) }]
}

function requireOrder(lastHeard: Map<string, number>, step: Step): void {
  const isFrame = 'frame' in step
  const series = isFrame ? `grip ${step.source}` : `${step.evidence.field} ${step.evidence.source}`
  const earliest = (lastHeard.get(series) ?? -Infinity) + (isFrame ? 1 : 0)
  if (step.at < earliest)
    throw new CroftError('invalid_input', "It is older than its source's reading before it.")
  lastHeard.set(series, step.at)
}

/** What is written can be played, and gives the same deflections. */
export function writeTrace(readings: (Evidence & { sensitivity?: number[] })[]): string {
  const newestAt = Math.max(...readings.map(({ at }) => at))
  const lines = readings
    .filter(({ at }) => newestAt - at <= senseLimits.spanMs)
    .toSorted((one, other) => one.at - other.at)
    .map(({ at, source, field, value, weight, raw, sensitivity }) => ({
      at: new Date(at).toISOString(),
      source,
      ...(raw ? { frames: [raw], sensitivity } : { field, value }),
      quality:
        weight < weights.outside ? Number((weight / weights.outside).toPrecision(6)) : undefined,
    }))
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('')
}

const restingFrame = [-83895, -106819, 332551, 232579, 152033, 58113]
/** How far a firm squeeze moves each gauge. The fourth then deflects by 2990. */
const firmSqueeze = [6100, 5200, -9400, 8329, 7000, -4800]

/** Made up, around a Pixel 3's published resting frame: a squeeze, then one inside a pocket. */
export function exampleTrace(): string {
  const bump = (at: number, from: number) =>
    Math.max(0, Math.min(1, (at - from) / 150, (from + 900 - at) / 200))
  const frames = Array.from({ length: 500 }, (_, index) => {
    const force = bump(index * frameMs, 1000) + bump(index * frameMs, 3500)
    return restingFrame.map((rest, gauge) => Math.round(rest + force * (firmSqueeze[gauge] ?? 0)))
  })

  const source = 'phone'
  const lines = [
    { at: 0, source, field: 'proximity', value: false },
    { at: 0, source, field: 'light', value: 0.62 },
    { at: 0, source, frames },
    { at: 2500, source, field: 'proximity', value: true },
    { at: 2500, source, field: 'light', value: 0.02 },
  ]
  return lines.map((line) => JSON.stringify(line)).join('\n')
}
