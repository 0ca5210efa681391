import { toCroftError } from '../../base/failures.ts'
import { sha256 } from '../../base/ids.ts'
import { inPlainSight } from '../../base/text.ts'
import { type InboxItem, isAdult, type Ruling } from '../../contract/index.ts'
import type { Action, Actor, Effect, Plan } from './action.ts'
import { type GrantOffer, offersFor, type ReadEffect } from './grant-rules.ts'
import { isReadable, needsAdult, reasonToAsk, type Standing } from './policy.ts'
import { objectionsOf } from './rulings.ts'

export interface Request {
  kind: 'approval' | 'escalation'
  /** What the person is shown. */
  card: Pick<InboxItem, 'reason' | 'target' | 'diff' | 'command' | 'text' | 'ruling'> & {
    input: unknown
  }
  offers: GrantOffer[]
  needsAdult: boolean
  /** Covers the arguments, the effects, the diff and the findings, so a yes is good for exactly what was shown. */
  fingerprint: string
}

/** An effect that the fences did not refuse, with the shell fence's doubt if it has one. */
export type Fenced = ReadEffect & { doubt?: string }

interface Matter {
  action: Action
  input: unknown
  actor: Actor
  plan: Plan
  effects: Fenced[]
  standing: Standing
  ruling: Ruling | undefined
}

const heldBackReason = 'It goes no further without a yes.'

/** The one question on an action, if it needs any. No grant answers the gate. */
export async function requestFor(matter: Matter): Promise<Request | undefined> {
  const { action, input, plan, effects, standing, ruling } = matter
  const asked = effects.find((effect) => reasonToAsk(effect, standing) !== undefined)
  const objections = ruling?.verdict === 'escalate' ? objectionsOf(ruling) : undefined
  if (!asked && !objections) return undefined

  // A diff would show a child or a guest the file, before any adult had said yes.
  const { role } = matter.actor.caller.person
  const isWithheld =
    !isAdult(role) && effects.some((each) => each.kind === 'file' && !isReadable(each, standing))
  const { diff, doubt } = isWithheld ? {} : await previewOf(plan, standing)

  const effect = asked ?? effects[0]
  const subject = effect && subjectOf(effect, input)
  const sentences = [
    asked ? reasonToAsk(asked, standing) : heldBackReason,
    effect?.doubt,
    matter.actor.isBorrowed &&
      effect?.kind === 'file' &&
      'For this task, its workspace is that of the agent that asked.',
    doubt && `It is likely to fail: ${doubt}`,
  ]
  const card = { reason: sentences.filter(Boolean).join(' '), diff, ...subject, ruling, input }
  const wider = asked && !objections ? offersFor(asked, standing) : []
  // A standing grant would go to the agent's own work, which is not what the person is shown.
  const offers = wider.filter(({ lasts }) => lasts !== 'always' || !matter.actor.isBorrowed)
  const shown = [[action.name, input], plan.effects, diff, doubt, offers]

  if (!objections) {
    const fingerprint = sha256(JSON.stringify(shown))
    const isForAdults = needsAdult(role, effects, standing)
    return { kind: 'approval', card, offers, needsAdult: isForAdults, fingerprint }
  }

  const text = diff || card.command ? undefined : inPlainSight(plan.governed.words) || undefined
  return {
    kind: 'escalation',
    card: { ...card, text },
    offers,
    needsAdult: !isAdult(role),
    fingerprint: sha256(JSON.stringify([...shown, objections])),
  }
}

function subjectOf(effect: Effect, input: unknown): Pick<InboxItem, 'target' | 'command'> {
  switch (effect.kind) {
    case 'file':
      return { target: effect.path }
    case 'note':
      return { target: effect.id }
    case 'schedule':
      return { command: inPlainSight(effect.words) }
    case 'web':
      return { command: inPlainSight(effect.url) }
    case 'machine':
      return { target: effect.target }
    case 'command':
      return { target: effect.cwd, command: inPlainSight(effect.line) }
    case 'server_tool':
      return { command: inPlainSight(`${effect.tool} ${JSON.stringify(input, null, 2)}`) }
  }
}

async function previewOf(
  plan: Plan,
  standing: Standing,
): Promise<{ diff?: string; doubt?: string }> {
  try {
    return { diff: await plan.preview?.() }
  } catch (error) {
    // Nobody need be asked about what cannot work. But "that text is not in the file" would
    // let an agent read, guess by guess, a file that it may not open.
    if (plan.effects.every((effect) => isReadable(effect, standing))) throw error
    return { doubt: toCroftError(error).message }
  }
}
