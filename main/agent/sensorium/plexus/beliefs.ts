import type { FieldName, SenseValue } from '../../../contract/index.ts'
import { agree, decay, disagree, isStale } from './confidence.ts'
import { type Evidence, saySame } from './evidence.ts'
import { nextSlope, type Slope } from './trend.ts'

/** A source's newest word on a field. Each has one, so repeating itself adds nothing. */
export interface Witness extends Evidence {
  slope?: Slope
}

/** The third stage. Its confidence is as of `at`, and decays from there. */
export interface Belief {
  field: FieldName
  value: SenseValue
  confidence: number
  at: number
  /** When it came to about this value. */
  settled: { value: SenseValue; at: number }
  perSecond: number | null
  /** Newest first. */
  supporters: Witness[]
  dissenters: Witness[]
}

export function confidenceAt(belief: Belief, now: number): number {
  return belief.confidence * decay(belief.field, now - belief.at)
}

export function witnessesOf(belief: Belief | undefined): Witness[] {
  return belief ? [...belief.supporters, ...belief.dissenters] : []
}

export function withEvidence(belief: Belief | undefined, evidence: Evidence): Belief {
  const known = witnessesOf(belief)
  const own = known.find(({ source }) => source === evidence.source)
  const witness = { ...evidence, slope: nextSlope(own?.slope, evidence) }
  return weigh([witness, ...known.filter((other) => other !== own)], belief)
}

/** Undefined where nobody else had spoken. */
export function withoutSources(
  belief: Belief,
  isGone: (source: string) => boolean,
): Belief | undefined {
  const [first, ...others] = witnessesOf(belief).filter(({ source }) => !isGone(source))
  return first && weigh([first, ...others], belief)
}

/** After a sleep or a change of the clock, no reading is compared with one from before. */
export function withoutTrend(belief: Belief): Belief {
  const level = (witnesses: Witness[]) => witnesses.map(({ slope: _slope, ...witness }) => witness)
  const { supporters, dissenters } = belief
  return {
    ...belief,
    perSecond: null,
    supporters: level(supporters),
    dissenters: level(dissenters),
  }
}

function weigh(all: [Witness, ...Witness[]], before: Belief | undefined): Belief {
  const [newest] = all.sort((one, other) => other.at - one.at)
  const { field } = newest
  const witnesses = all.filter(({ at }) => !isStale(field, newest.at - at))
  const supporters = leadingCamp(witnesses, newest, before?.value)
  const dissenters = witnesses.filter((witness) => !supporters.includes(witness))
  const { value, at } = supporters[0] ?? newest

  const confidence = dissenters
    .map((witness) => weightAt(witness, newest.at))
    .reduce(disagree, supportOf(supporters, at))
  const isUnbroken =
    before && saySame(field, before.settled.value, value) && !isStale(field, at - before.at)
  const rates = supporters.flatMap(({ slope }) => slope?.perSecond ?? [])

  return {
    field,
    value,
    confidence,
    at,
    settled: isUnbroken ? before.settled : { value, at },
    perSecond: rates[0] ?? null,
    supporters,
    dissenters,
  }
}

/** What is believed stays so until it is outnumbered or far outweighed, or it would flicker. */
function leadingCamp(witnesses: Witness[], newest: Witness, held?: SenseValue): Witness[] {
  const campOf = (value: SenseValue) =>
    witnesses.filter((witness) => saySame(newest.field, witness.value, value))
  const support = (camp: Witness[]) => supportOf(camp, newest.at)

  const incumbent = held === undefined ? [] : campOf(held)
  const [challenger = []] = witnesses
    .filter((witness) => !incumbent.includes(witness))
    .map(({ value }) => campOf(value))
    .sort((one, other) => other.length - one.length || support(other) - support(one))

  const wins = challenger.length > incumbent.length || support(challenger) > 2 * support(incumbent)
  return wins ? challenger : incumbent
}

function weightAt({ field, weight, at }: Witness, now: number): number {
  return weight * decay(field, now - at)
}

function supportOf(camp: Witness[], now: number): number {
  return camp.map((witness) => weightAt(witness, now)).reduce(agree, 0)
}
