import { toCroftError } from '../../../base/failures.ts'
import type { GatePolicy, ValidatorName } from '../../../contract/index.ts'
import type { Canon } from '../entries.ts'
import type { Examination, GovernedAction, Validator } from '../governed-action.ts'
import type { Governed } from '../governed/index.ts'

export interface Examiners {
  governed: Governed
  validators: Validator[]
}

/** A relaxed gate leaves out grounding, and holds a tool call to the rules alone. */
function isAsked(name: ValidatorName, { kind }: GovernedAction, policy: GatePolicy): boolean {
  if (policy !== 'relaxed') return true
  return kind === 'tool' ? name === 'invariant' : name !== 'grounding'
}

export function onlyReads({ kind, tool }: GovernedAction): boolean {
  if (kind !== 'tool' || !tool || tool.effects.length === 0) return false
  return tool.effects.every((effect) => 'access' in effect && effect.access !== 'write')
}

function failed(validator: ValidatorName, reason: string): Examination {
  const notRun = [{ validator, means: 'deterministic', why: 'failed', reason } as const]
  return { findings: [], doubts: [], notRun }
}

/** Asks every validator that the policy calls for. One that fails is named, and stops no other. */
export async function examine(
  { governed, validators }: Examiners,
  action: GovernedAction,
  policy: GatePolicy,
  signal: AbortSignal,
): Promise<Examination> {
  let canons: Canon[] = []
  let unreadable: string | undefined
  try {
    canons = await governed.inForce(action.caller)
  } catch (error) {
    unreadable = `What was decided could not be read. ${toCroftError(error).message}`
  }

  async function ask(validator: Validator): Promise<Examination> {
    if (unreadable && validator.name !== 'grounding') return failed(validator.name, unreadable)
    try {
      return await validator.examine(action, canons, signal)
    } catch (error) {
      return failed(validator.name, toCroftError(error).message)
    }
  }

  const all = await Promise.all(
    validators.filter(({ name }) => isAsked(name, action, policy)).map(ask),
  )
  signal.throwIfAborted()
  return {
    findings: all.flatMap((each) => each.findings),
    doubts: all.flatMap((each) => each.doubts),
    notRun: all.flatMap((each) => each.notRun),
  }
}
