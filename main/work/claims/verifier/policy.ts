import { sha256 } from '../../../base/ids.ts'
import { checkDefaults } from '../../../contract/index.ts'
import type { ActiveCheck, Book, Observation } from '../book/book.ts'

const dayMilliseconds = 24 * 60 * 60 * 1000

export interface Circumstances {
  isAsked: boolean
  /** The check has looked at another item of the same run. */
  hasFired: boolean
  /** Undefined for an external check, which resolves to nothing. */
  instrument: string | undefined
  newest: ReturnType<Book['newestOf']>
  now: number
}

type Policed = Pick<ActiveCheck, 'id' | 'policy' | 'sampleRate' | 'freshnessDays'>
type Seen = Pick<Observation, 'version' | 'occasion' | 'path'>

/** Why a check's policy passes over an observation. Undefined where it fires. */
export function whyNotFiring(
  check: Policed,
  observation: Seen,
  circumstances: Circumstances,
): string | undefined {
  switch (check.policy) {
    case 'always':
      return undefined
    case 'manual':
      return circumstances.isAsked ? undefined : 'It runs only when someone asks.'
    case 'sample':
      return isSampled(check, observation) ? undefined : 'This run is not in its sample.'
    case 'on_change':
      return hasChanged(check, observation, circumstances)
        ? undefined
        : 'It has recent evidence about this version.'
  }
}

/** A hash and not a die, so that a second pass chooses the same. */
function isSampled({ id, sampleRate }: Policed, { occasion, path }: Seen): boolean {
  const draw = Number.parseInt(sha256(`${id}|${occasion}|${path}`).slice(0, 8), 16) / 2 ** 32
  return draw < (sampleRate ?? checkDefaults.sampleRate)
}

function hasChanged(check: Policed, observation: Seen, circumstances: Circumstances): boolean {
  const { newest, instrument, hasFired, now } = circumstances
  if (!newest || hasFired || newest.occasion === observation.occasion) return true

  const freshness = (check.freshnessDays ?? checkDefaults.freshnessDays) * dayMilliseconds
  return (
    newest.version.hash !== observation.version.hash ||
    (instrument !== undefined && newest.instrument !== instrument) ||
    now - newest.at > freshness
  )
}
