import { excerpt } from '../../base/text.ts'
import { CroftError, type Ruling } from '../../contract/index.ts'

/** A ruling that lets an action go on, or that waits for a person. */
export interface Ruled {
  /** Absent where it simply passed. */
  ruling?: Ruling
  /** What the model is told beside the action's result. */
  remark?: string
}

const mostReasons = 5

export function reasonsOf({ findings, doubts, notRun }: Ruling): string {
  const unanswered = notRun.filter(({ why }) => why !== 'absent')
  const grounds = findings.length > 0 ? findings : [...doubts, ...unanswered]
  const reasons = [...new Set(grounds.map(({ reason }) => reason))]
  const more = reasons.length - mostReasons
  const said = [...reasons.slice(0, mostReasons), ...(more > 0 ? [`And ${more} more.`] : [])]
  return said.join(' ') || 'This conversation has drifted far from what was decided.'
}

/** What a yes overrules. A model words its reasons anew each time, so entries stand for them. */
export function objectionsOf({ findings, notRun }: Ruling): string[] {
  const objections = [
    ...findings.map(({ entry, reason }) => (entry ? `${entry.id} ${entry.revision}` : reason)),
    ...notRun.filter(({ why }) => why !== 'absent').map(({ validator }) => validator),
  ]
  return [...new Set(objections)].sort()
}

export function stops({ verdict }: Ruling): boolean {
  return verdict === 'reground' || verdict === 'abandon' || verdict === 'repair'
}

export function heldBack(
  ruling: Ruling,
  remedy = 'Keep to what was decided, or ask a person to change it.',
): CroftError {
  return new CroftError('held_back', `This was held back. ${reasonsOf(ruling)}`, { remedy })
}

/** `repair` is the ruling on the original, where `ruling` is that on what it was mended to. */
export function ruled(ruling: Ruling, repair?: Ruling): Ruled {
  const warning = ruling.verdict === 'warn' ? `Warning: ${reasonsOf(ruling)}` : undefined
  if (!repair) return ruling.verdict === 'pass' ? {} : { ruling, remark: warning }

  const changes = repair.findings.flatMap(({ quote, mend }) =>
    quote && mend !== undefined ? `"${excerpt(quote, 80)}" to "${excerpt(mend, 80)}"` : [],
  )
  const changed = `Croft first changed ${[...new Set(changes)].join(', ')}. ${reasonsOf(repair)}`
  const remark = [changed, warning].filter(Boolean).join(' ')
  if (ruling.verdict === 'escalate') return { ruling, remark }

  const findings = [...repair.findings, ...ruling.findings]
  return { ruling: { ...repair, findings, drift: ruling.drift }, remark }
}
