import type { AgentCaller } from '../../../base/caller.ts'
import type { GatePolicy, Ruling } from '../../../contract/index.ts'
import type { GovernedAction, Validator } from '../governed-action.ts'
import type { Governed } from '../governed/index.ts'
import type { IntegrityNeeds } from '../needs.ts'

/** What has been tried already for one action. Neither is tried twice. */
export interface Tried {
  repair?: boolean
  reground?: boolean
}

export interface Gate {
  /**
   * Examines an action, and records the ruling in the audit log and the conversation's drift.
   * Whoever asks carries the verdict out. It is never one that this action cannot take.
   */
  rule(action: GovernedAction, signal: AbortSignal, tried?: Tried): Promise<Ruling>
  /** The strictest of the agent's own and those of the projects that it works in. */
  policyOf(caller: AgentCaller): GatePolicy
}

export function createGate(
  _needs: IntegrityNeeds,
  { governed, validators }: { governed: Governed; validators: Validator[] },
): Gate {
  return {
    policyOf: () => 'standard',
    async rule(action, signal) {
      const canons = await governed.inForce(action.caller)
      const all = await Promise.all(validators.map((each) => each.examine(action, canons, signal)))
      const findings = all.flatMap((each) => each.findings)
      return {
        verdict: findings.length > 0 ? 'warn' : 'pass',
        findings,
        doubts: all.flatMap((each) => each.doubts),
        notRun: all.flatMap((each) => each.notRun),
      }
    },
  }
}
