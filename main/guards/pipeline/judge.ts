import { parseInput, toCroftError } from '../../base/failures.ts'
import { sha256 } from '../../base/ids.ts'
import { CroftError, type InboxItem, isAdult } from '../../contract/index.ts'
import { type FileFence, realLocation, type ShellFence } from '../fences/index.ts'
import { type Action, type Actor, type Effect, type Plan, touchesOnlyNotes } from './action.ts'
import { type GrantOffer, offersFor, type ReadEffect, type Rule } from './grant-rules.ts'
import { isReadable, needsAdult, reasonToAsk, type Standing } from './policy.ts'

export interface Fences {
  fence: FileFence
  shellFence: ShellFence
}

export interface Request {
  /** What the person is shown. */
  card: Pick<InboxItem, 'reason' | 'target' | 'diff' | 'command'>
  offers: GrantOffer[]
  needsAdult: boolean
  /** Covers the arguments, the effects and the diff, so a yes is good for exactly what was shown. */
  fingerprint: string
}

export type Verdict =
  | { kind: 'run'; plan: Plan }
  | { kind: 'ask'; plan: Plan; request: Request }
  | { kind: 'refuse'; summary: string; error: CroftError }

interface Use {
  action: Action
  input: unknown
  actor: Actor
  conversationId?: string
  /** The grants that hold for this use. */
  rules: Rule[]
}

/** An effect that the fences did not refuse, with the shell fence's doubt if it has one. */
type Fenced = ReadEffect & { doubt?: string }

/** Parse, authorize, fence, and decide whether to ask. A guard that fails refuses. */
export async function judge(fences: Fences, use: Use): Promise<Verdict> {
  const { action, input, actor } = use
  let summary = action.name
  try {
    const plan = await action.plan(parseArguments(action, input), actor, use.conversationId)
    summary = plan.summary
    authorize(plan, actor)

    const effects = await passFences(fences, plan.effects, actor)
    const request = await requestFor(plan, effects, use)
    return request ? { kind: 'ask', plan, request } : { kind: 'run', plan }
  } catch (error) {
    return { kind: 'refuse', summary, error: toCroftError(error) }
  }
}

/** Throws the first refusal. */
export async function passFences(
  fences: Fences,
  effects: Effect[],
  actor: Actor,
): Promise<Fenced[]> {
  const passed: Fenced[] = []
  for (const effect of effects) {
    if (effect.kind === 'file') await fences.fence.check(effect, actor.agent.workspace)
    passed.push(effect.kind === 'command' ? await readLine(fences, effect, actor) : effect)
  }
  return passed
}

async function readLine(
  { shellFence }: Fences,
  effect: Extract<Effect, { kind: 'command' }>,
  { agent, caller }: Actor,
): Promise<Fenced> {
  if (!effect.walled && !isAdult(caller.person.role)) {
    const message = `There is no wall, so a ${caller.person.role}'s agent has no shell.`
    throw new CroftError('forbidden', message, {
      remedy: 'An adult can see why with croft doctor.',
    })
  }

  const read = await shellFence.check(effect, agent)
  if (read.verdict === 'refuse') throw new CroftError('fenced', read.reason)
  return read.verdict === 'allow'
    ? { ...effect, plainCommands: read.plainCommands }
    : { ...effect, doubt: read.reason }
}

function parseArguments(action: Action, input: unknown): unknown {
  if (typeof input !== 'string') return parseInput(action.input, input, action.name)

  throw new CroftError('invalid_input', `The arguments for ${action.name} are not a JSON object.`, {
    remedy: 'Call it again with valid JSON.',
  })
}

export function authorize(
  { admittedBy }: Pick<Plan, 'admittedBy'>,
  { agent, caller }: Actor,
): void {
  if (!admittedBy || admittedBy.some((toggle) => agent.tools[toggle])) return

  const needed = admittedBy.join(' or ')
  throw new CroftError('forbidden', `That needs ${needed}, switched off for ${agent.name}.`, {
    remedy: isAdult(caller.person.role)
      ? "A person can switch it on in the agent's settings."
      : `It takes both the agent's settings and the rules that adults set for ${caller.person.name}.`,
  })
}

async function standingOf(use: Use, effects: Effect[]): Promise<Standing> {
  const { agent, folders } = use.actor
  return {
    approvals: agent.approvals,
    vault: agent.vault,
    workspace: touchesOnlyNotes(effects) ? agent.workspace : await realLocation(agent.workspace),
    // As they were resolved when granted, so that a link put there later widens nothing.
    granted: folders.map(({ path }) => path),
    rules: use.rules,
  }
}

async function requestFor(plan: Plan, effects: Fenced[], use: Use): Promise<Request | undefined> {
  const standing = await standingOf(use, effects)
  const { role } = use.actor.caller.person
  for (const effect of effects) {
    const reason = reasonToAsk(effect, standing)
    if (reason === undefined) continue

    // A diff would show a child or a guest the file, before any adult had said yes.
    const isWithheld =
      !isAdult(role) && effects.some((each) => each.kind === 'file' && !isReadable(each, standing))
    const { diff, doubt } = isWithheld ? {} : await previewOf(plan, standing)
    const sentences = [reason, effect.doubt, doubt && `It is likely to fail: ${doubt}`]
    const offers = offersFor(effect, standing)
    const shown = [[use.action.name, use.input], plan.effects, diff, doubt]
    return {
      card: { reason: sentences.filter(Boolean).join(' '), diff, ...subjectOf(effect, use.input) },
      offers,
      needsAdult: needsAdult(role, effects, standing),
      fingerprint: sha256(JSON.stringify([...shown, offers])),
    }
  }
  return undefined
}

function subjectOf(effect: Effect, input: unknown): Pick<InboxItem, 'target' | 'command'> {
  switch (effect.kind) {
    case 'file':
      return { target: effect.path }
    case 'note':
      return { target: effect.id }
    case 'command':
      return { target: effect.cwd, command: inPlainSight(effect.line) }
    case 'server_tool':
      return { command: inPlainSight(`${effect.tool} ${JSON.stringify(input, null, 2)}`) }
  }
}

/** Spells out the characters that could hide or reorder what a person is asked to allow. */
export function inPlainSight(text: string): string {
  const unseen = /[^\P{Cc}\n\t]|\p{Bidi_Control}|[\u200b\u2028\u2029\ufeff]/gu
  return text.replace(unseen, (character) => `⟨U+${hexOf(character)}⟩`)
}

function hexOf(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')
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
