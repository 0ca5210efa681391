import { parseInput, toCroftError } from '../../base/failures.ts'
import { sha256 } from '../../base/ids.ts'
import { CroftError } from '../../contract/index.ts'
import { type FileFence, realLocation } from '../fences/index.ts'
import type { Action, Actor, Plan } from './action.ts'
import { isReadable, reasonToAsk, type Standing } from './policy.ts'

export interface Request {
  reason: string
  target: string | undefined
  diff: string | undefined
  /** Covers the arguments, the effects and the diff, so a yes is good for exactly what was shown. */
  fingerprint: string
}

export type Verdict =
  | { kind: 'run'; plan: Plan }
  | { kind: 'ask'; plan: Plan; request: Request }
  | { kind: 'refuse'; summary: string; error: CroftError }

/** Parse, authorize, fence, and decide whether to ask. A guard that fails refuses. */
export async function judge(
  fence: FileFence,
  action: Action,
  input: unknown,
  actor: Actor,
): Promise<Verdict> {
  let summary = action.name
  try {
    const plan = await action.plan(parseArguments(action, input), actor)
    summary = plan.summary
    authorize(plan, actor)

    for (const effect of plan.effects) {
      if (effect.kind === 'file') await fence.check(effect, actor.agent.workspace)
    }

    const request = await requestFor(plan, await standingOf(actor), [action.name, input])
    return request ? { kind: 'ask', plan, request } : { kind: 'run', plan }
  } catch (error) {
    return { kind: 'refuse', summary, error: toCroftError(error) }
  }
}

function parseArguments(action: Action, input: unknown): unknown {
  if (typeof input !== 'string') return parseInput(action.input, input, action.name)

  throw new CroftError('invalid_input', `The arguments for ${action.name} are not a JSON object.`, {
    remedy: 'Call it again with valid JSON.',
  })
}

function authorize({ admittedBy }: Plan, { agent }: Actor): void {
  if (!admittedBy || admittedBy.some((toggle) => agent.tools[toggle])) return

  const needed = admittedBy.join(' or ')
  throw new CroftError('forbidden', `That needs ${needed}, switched off for ${agent.name}.`, {
    remedy: "A person can switch it on in the agent's settings.",
  })
}

async function standingOf({ agent, folders }: Actor): Promise<Standing> {
  return {
    approvals: agent.approvals,
    vault: agent.vault,
    workspace: await realLocation(agent.workspace),
    // As they were resolved when granted, so that a link put there later widens nothing.
    granted: folders.map(({ path }) => path),
  }
}

async function requestFor(
  plan: Plan,
  standing: Standing,
  call: unknown,
): Promise<Request | undefined> {
  for (const effect of plan.effects) {
    const reason = reasonToAsk(effect, standing)
    if (reason === undefined) continue

    const { diff, doubt } = await previewOf(plan, standing)
    return {
      reason: doubt ? `${reason} It is likely to fail: ${doubt}` : reason,
      target: effect.kind === 'file' ? effect.path : effect.kind === 'note' ? effect.id : undefined,
      diff,
      fingerprint: sha256(JSON.stringify([call, plan.effects, diff, doubt])),
    }
  }
  return undefined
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
