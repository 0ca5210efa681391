import { parseInput, toCroftError } from '../../base/failures.ts'
import { CroftError, isAdult, type Ruling } from '../../contract/index.ts'
import { type FileFence, realLocation, type ShellFence } from '../fences/index.ts'
import { type Action, type Actor, type Effect, type Plan, touchesOnlyNotes } from './action.ts'
import type { Hearing } from './gating.ts'
import type { Rule } from './grant-rules.ts'
import { isReadable, type Standing } from './policy.ts'
import { mendArguments } from './repairs.ts'
import { type Fenced, type Request, requestFor } from './requests.ts'
import { heldBack, type Ruled, ruled, stops } from './rulings.ts'

export interface Fences {
  fence: FileFence
  shellFence: ShellFence
}

export type Verdict = Ruled &
  (
    | { kind: 'run'; plan: Plan }
    /** `input` is what is judged again after a yes. */
    | { kind: 'ask'; plan: Plan; request: Request; input: unknown }
    | { kind: 'refuse'; summary: string; error: CroftError }
  )

interface Use {
  action: Action
  input: unknown
  actor: Actor
  conversationId?: string
  /** Where it comes from, as people are shown it. */
  via: string
  /** The grants that hold for this use. */
  rules: Rule[]
  hearing: Hearing
  /** Whether the gate may no longer answer with `reground`. */
  isRegrounded: boolean
  signal: AbortSignal
  /** Set where a model has written the arguments that were missing. */
  isWritten?: boolean
  /** Set where `input` is the mended form of an original. */
  repair?: { ruling: Ruling; original: unknown }
}

/** Parse, authorize, fence, gate, and decide whether to ask. A guard that fails refuses. */
export async function judge(fences: Fences, use: Use): Promise<Verdict> {
  const { action, input, actor, conversationId, hearing, repair } = use
  let summary = action.name
  try {
    const parsed = parseArguments(action, input)
    const plan = await action.plan(parsed, actor, conversationId)
    summary = plan.summary
    authorize(plan, actor)
    const effects = await passFences(fences, plan.effects, actor)
    const standing = await standingOf(use, effects)

    const { kind, mendable, ...conduct } = plan.governed
    const hasEntries = await hearing.hasEntries()
    if (hasEntries && conduct.unwritten) {
      if (use.isWritten) throw new CroftError('provider_bad_reply', 'The model wrote nothing.')

      const whole = { ...(parsed as object), ...(await conduct.unwritten(use.signal)) }
      return await judge(fences, { ...use, input: whole, isWritten: true })
    }

    // A finding would quote a file that the agent may not open.
    const mayCompare = hasEntries && effects.every((effect) => isReadable(effect, standing))
    const text = (mayCompare ? await conduct.added?.() : undefined) ?? conduct.words
    const tool = { name: action.name, input: parsed, effects }
    const ruling = await hearing.rule(
      { kind, caller: actor.caller, via: use.via, conversationId, summary, text, tool },
      { unmendable: !mendable, repair: repair !== undefined, reground: use.isRegrounded },
    )

    if (ruling.verdict === 'repair' && mendable && !repair) {
      const mended = mendArguments(parsed, mendable, text, ruling.findings)
      return await judge(fences, { ...use, input: mended, repair: { ruling, original: input } })
    }
    if (stops(ruling)) return { kind: 'refuse', summary, error: heldBack(ruling), ruling }

    const said = ruled(ruling, repair?.ruling)
    const request = await requestFor({ ...use, plan, effects, standing, ruling: said.ruling })
    if (!request) return { kind: 'run', plan, ...said }
    return { kind: 'ask', plan, request, input: repair ? repair.original : input, ...said }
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
  const traced = { ...effect, trace: read.trace }
  return read.verdict === 'allow'
    ? { ...traced, plainCommands: read.plainCommands }
    : { ...traced, doubt: read.reason }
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
