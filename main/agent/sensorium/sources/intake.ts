import { toCroftError } from '../../../base/failures.ts'
import {
  CroftError,
  describeSeconds,
  type FieldName,
  type Output,
  type Parsed,
  senseLimits,
  type SourceHealth,
} from '../../../contract/index.ts'
import type { Watch } from '../authority/watch.ts'
import type { SensoriumNeeds } from '../needs.ts'
import {
  factorySensitivity,
  type Frame,
  frameMs,
  healthOf,
  type Notable,
  toEvidence,
  weights,
} from '../plexus/index.ts'
import { type Plexuses, type Scope, scopeOf } from '../plexuses.ts'
import { isComputers, type Source, type Sources } from './registry.ts'

type Report = Omit<Parsed<'senses.report'>, 'source'>
type Frames = Omit<Parsed<'senses.frames'>, 'source'>

/** The one way by which a reading reaches a belief. What it refuses changes nothing. */
export interface Intake {
  report(source: Source, report: Report): void
  frames(source: Source, frames: Frames): Output<'senses.frames'>
  health(source: Source): SourceHealth
  /** Notes a source's silence, unless that has been done. */
  fellSilent(source: Source, why?: string): void
  /** Notes the sources that have stopped speaking. */
  listen(): void
}

interface IntakeParts {
  plexuses: Plexuses
  sources: Sources
  watch: Watch
  /** Deals with any jump of the clock, before a reading is compared with earlier ones. */
  keepTime: () => void
}

/** Two clocks never agree exactly. */
const skewMs = 2000

export function createIntake(needs: SensoriumNeeds, parts: IntakeParts): Intake {
  const { plexuses, sources, watch } = parts
  const now = () => needs.clock.now().getTime()

  /** A device has no screen, so its last refusal is kept where its person will see it. */
  function hearing<Result>(source: Source, take: () => Result): Result {
    parts.keepTime()
    listenTo(source)
    try {
      return take()
    } catch (error) {
      source.problem = `Refused: ${toCroftError(error).message}`
      throw error
    }
  }

  function aboutHealth(source: Source, kind: 'silent' | 'recovered', text: string): void {
    const { key, name, personId, fields } = source
    const evidence = fields
      .flatMap((field) => plexuses.of(personId ?? '', field)?.behind(field) ?? [])
      .filter((reading) => reading.source === key)
    const field = fields.length === 1 ? fields[0] : undefined
    watch.notice(personId, [{ kind, at: now(), source: name, field, text, evidence }])
  }

  function heard(source: Source, field: FieldName, scope: Scope, notables: Notable[]): void {
    const { isDown, fields } = source
    Object.assign(source, { heardAt: now(), isDown: false, problem: null, isLacking: false })
    if (!fields.includes(field)) fields.push(field)
    sources.keep(source)
    if (isDown) aboutHealth(source, 'recovered', `"${source.name}" is reporting again.`)
    watch.notice(scope, notables, field)
  }

  function health(source: Source): SourceHealth {
    if (source.isLacking) return 'absent'
    const isExpected = source.tokenHash !== null || (isComputers(source) && !source.personId)
    return healthOf(source, { ...source, now: now(), isExpected })
  }

  function fellSilent(source: Source, why?: string): void {
    if (source.isDown) return
    source.isDown = true
    const quiet = `Nothing has come for ${describeSeconds((now() - (source.heardAt ?? 0)) / 1000)}.`
    aboutHealth(source, 'silent', `"${source.name}" fell silent. ${why ?? quiet}`)
  }

  function listenTo(source: Source): void {
    const hasStopped = source.heardAt !== null && ['silent', 'absent'].includes(health(source))
    if (hasStopped && !source.isLacking) fellSilent(source)
  }

  return {
    health,
    fellSilent,

    report(source, { field, value, at, quality }) {
      const { personId } = source
      const notables = hearing(source, () => {
        source.allowances.reports(1, needs.machine.steadyMs())
        if (field === 'grip') throw gripTakesFrames()
        const plexus = plexuses.of(personId ?? '', field)
        // The clock may have been nudged back by less than counts as a change.
        const justNow = Math.max(now(), plexus?.lastHeard(field, source.key) ?? 0)
        const time = at === undefined ? justNow : Math.min(checkedTime(at, now()), justNow)
        const event = { source: source.key, field, value, at: time }
        const evidence = toEvidence(event, weightOf(source) * quality)
        return plexuses.taking(personId, field).take(evidence)
      })
      heard(source, field, scopeOf(personId, field), notables)
    },

    frames(source, given) {
      const { notables, vetoed } = hearing(source, () => {
        source.allowances.frames(given.frames.length, needs.machine.steadyMs())
        const plexus = plexuses.taking(source.personId, 'grip')
        const from = startOf(given, now(), plexus.lastHeard('grip', source.key))
        const weight = weightOf(source) * given.quality
        return plexus.takeFrames({ source: source.key, weight, frames: framesFrom(from, given) })
      })
      heard(source, 'grip', source.personId, notables)
      return { squeezes: notables.flatMap(({ squeeze }) => squeeze ?? []), vetoed }
    },

    listen: () => sources.all().forEach(listenTo),
  }
}

const weightOf = (source: Source) => weights[isComputers(source) ? 'computer' : 'outside']

export const millisecondsOf = (at: string | number): number =>
  typeof at === 'string' ? Date.parse(at) : at

export function framesFrom(start: number, given: Pick<Frames, 'frames' | 'sensitivity'>): Frame[] {
  const { frames, sensitivity = factorySensitivity } = given
  return frames.map((raw, index) => ({ at: start + index * frameMs, raw, sensitivity }))
}

/** Seconds since 1970, a device's uptime and a clock that was never set all look very old. */
function checkedTime(at: string | number, latest: number): number {
  const time = millisecondsOf(at)
  const remedy = 'Set the device\'s clock, or leave out "at".'
  if (time > latest + skewMs)
    throw new CroftError('invalid_input', 'That reading is dated in the future.', { remedy })
  if (time >= latest - senseLimits.spanMs) return time

  const unit = typeof at === 'number' ? ' As a number, "at" is milliseconds since 1970.' : ''
  const message = `That reading is dated ${new Date(time).toISOString()}, over a day ago.${unit}`
  throw new CroftError('invalid_input', message, { remedy })
}

/** A device without a clock gives no time. Its frames then end now, or follow its last ones. */
function startOf({ at, frames }: Frames, now: number, lastAt = -Infinity): number {
  const spanMs = (frames.length - 1) * frameMs
  if (at !== undefined) return checkedTime(at, now - spanMs)

  const start = Math.max(now - spanMs, lastAt + frameMs)
  if (start + spanMs - now <= senseLimits.frameBurst * frameMs) return start
  throw new CroftError('too_fast', 'Those frames would end in the future: they come too fast.', {
    remedy: 'Send 100 frames a second.',
  })
}

export function gripTakesFrames(): CroftError {
  return new CroftError('invalid_input', 'No single value stands for the grip.', {
    remedy: 'Send its six gauges as frames, with senses.frames.',
  })
}
