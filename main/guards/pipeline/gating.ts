import type { AgentCaller } from '../../base/caller.ts'
import { sha256 } from '../../base/ids.ts'
import type { GovernedKind, Ruling } from '../../contract/index.ts'
import type { Effect } from './action.ts'

/** An action as it is put to the gate. */
export interface Deed {
  kind: GovernedKind
  caller: AgentCaller
  via: string
  conversationId?: string
  summary: string
  text: string
  tool: { name: string; input: unknown; effects: Effect[] }
}

/** The responses that are not open to an action, or not any more. */
export interface Spent {
  repair?: boolean
  reground?: boolean
  unmendable?: boolean
}

/** The integrity gate, which lies above the pipeline and is handed to it. */
export interface ActionGate {
  rule(deed: Deed, signal: AbortSignal, spent: Spent): Promise<Ruling>
  /** Records a person's answer to an escalation. */
  decided(auditId: string, decision: 'allowed' | 'refused'): void
  /** A mark that changes with whatever binds this agent. Undefined while nothing does. */
  markOf(caller: AgentCaller): Promise<string | undefined>
}

/** Rulings, by a hash of all that each one rests on. */
export type Precedents = Record<string, Ruling>

/** One action's dealings with the gate. */
export interface Hearing {
  hasEntries(): Promise<boolean>
  rule(deed: Deed, spent: Spent): Promise<Ruling>
  /** To be kept while the action waits for a person. */
  precedents(): Precedents
}

/**
 * After a yes, a ruling stands if neither the deed nor what binds the agent has changed. To ask the
 * gate again would count one action twice in the drift.
 */
export function openHearing(
  gate: ActionGate,
  caller: AgentCaller,
  signal: AbortSignal,
  earlier?: Precedents,
): Hearing {
  const heard: { grounds: unknown; ruling: Ruling }[] = []
  const keyOf = (grounds: unknown) => sha256(JSON.stringify(grounds))
  let asked: Promise<string | undefined> | undefined
  const mark = () => (asked ??= gate.markOf(caller))

  return {
    hasEntries: async () => (await mark()) !== undefined,
    async rule(deed, spent) {
      const grounds = [await mark(), deed.text, deed.tool]
      const ruling = earlier?.[keyOf(grounds)] ?? (await gate.rule(deed, signal, spent))
      heard.push({ grounds, ruling })
      return ruling
    },
    precedents: () =>
      Object.fromEntries(heard.map(({ grounds, ruling }) => [keyOf(grounds), ruling])),
  }
}
