import type { AgentCaller } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError, type Ruling } from '../../contract/index.ts'
import type { Attempt } from './action-records.ts'
import type { Effect } from './action.ts'
import { admitCovered, type CoveredNeeds, type CoveredWork } from './covered-work.ts'
import type { ActionGate, Deed } from './gating.ts'
import type { HeldWork } from './held-work.ts'
import { passFences } from './judge.ts'
import { failed, type Outcome } from './outcomes.ts'
import { mendText } from './repairs.ts'
import { ruled } from './rulings.ts'

interface OutsideUse {
  caller: AgentCaller
  via: string
  /** The program's own name for its tool. */
  tool: string
  /** Throws where the call cannot be understood, which refuses it. Undefined for Croft's own tools. */
  describe(): Promise<OutsideCall | undefined>
}

export interface OutsideCall {
  summary: string
  effects: Effect[]
  /** What it would write or run. */
  words: string
  /** The arguments that make it this call and no other. */
  input: unknown
}

/** The actions that cannot wait for a person. */
export interface Unattended {
  /**
   * Passes what another program is about to do through the fences and the gate. Throws the refusal,
   * and records it, or a warning, where a person can see it.
   */
  screen(use: OutsideUse): Promise<void>
  /**
   * Authorizes, fences, gates what has an agent's rights, and executes. Whoever hands in the work
   * records its intent and its outcome, but a refusal or a warning also shows in the agent's activity.
   */
  perform<Value>(work: CoveredWork<Value>, signal: AbortSignal): Promise<Value>
}

interface UnattendedParts {
  held: HeldWork
  settle: (attempt: Attempt, outcome: Outcome) => void
  closed: AbortSignal
}

/** Arguments that another program holds cannot be changed. */
const unmendable = { unmendable: true }

export function createUnattended(
  needs: CoveredNeeds & { gate: ActionGate },
  { held, settle, closed }: UnattendedParts,
): Unattended {
  const { gate } = needs

  function record(name: string, { caller, via }: Pick<Deed, 'caller' | 'via'>, outcome: Outcome) {
    settle({ id: newId(), caller, via, name, input: null, origin: undefined }, outcome)
  }

  const letThrough = (summary: string, ruling: Ruling): Outcome => ({
    status: 'ok',
    summary,
    output: { text: '' },
    ruling,
  })

  function enforce(deed: Deed, ruling: Ruling, identity: unknown): void {
    const refusal = held.refusalOf(deed, ruling, identity)
    if (refusal) throw refusal
  }

  async function screen(use: OutsideUse): Promise<void> {
    const { caller, via, tool: name } = use
    let summary = excerpt(name, 60)
    let ruling: Ruling | undefined
    try {
      const call = await use.describe()
      if (!call) return

      summary = call.summary
      const effects = await passFences(needs, call.effects, needs.actorOf(caller))
      const tool = { name, input: call.input, effects }
      const deed = { kind: 'tool', caller, via, summary, text: call.words, tool } as const
      ruling = ruled(await gate.rule(deed, closed, unmendable)).ruling
      if (!ruling) return

      enforce(deed, ruling, [call.input, call.effects])
      record('hook', use, letThrough(summary, ruling))
    } catch (cause) {
      const error = toCroftError(cause)
      record('hook', use, { ...failed(summary, error), ruling })
      throw error
    }
  }

  async function performAs<Value>(
    caller: AgentCaller,
    work: CoveredWork<Value>,
    signal: AbortSignal,
  ): Promise<Value> {
    const { via, summary, governed } = work
    let ruling: Ruling | undefined
    function hear(heard: Ruling | undefined): void {
      ruling = heard ?? ruling
      if (heard) governed.onRuling(heard)
    }

    try {
      const { plan, effects } = await admitCovered(needs, work)
      const { input, words, identity } = governed.describe()
      const tool = { name: governed.name, input, effects }
      const deed: Deed = { kind: 'tool', caller, via, summary, text: words, tool }
      const first = await gate.rule(deed, signal, unmendable)
      hear(ruled(first).ruling)
      enforce(deed, first, identity)
      signal.throwIfAborted()

      const value = await plan.run(signal, async (text) => {
        const said: Deed = { ...deed, kind: 'reply', text }
        const original = await gate.rule(said, signal, {})
        const repair = original.verdict === 'repair' ? original : undefined
        const mended = repair ? { ...said, text: mendText(text, text, repair.findings) } : said
        const last = repair ? await gate.rule(mended, signal, { repair: true }) : original
        hear(ruled(last, repair).ruling)
        // A model seldom says the same twice, so a yes is for this step and these findings.
        enforce(mended, last, [identity, 'answer'])
        return mended.text
      })
      if (ruling) record('step', { caller, via }, letThrough(summary, ruling))
      return value
    } catch (error) {
      const outcome = error instanceof CroftError ? failed(summary, error) : undefined
      if (outcome?.status === 'refused') record('step', { caller, via }, { ...outcome, ruling })
      throw error
    }
  }

  return {
    screen,
    async perform(work, signal) {
      const { person, agent } = work.caller
      if (agent) return performAs({ person, agent }, work, signal)

      const { plan } = await admitCovered(needs, work)
      signal.throwIfAborted()
      return plan.run(signal, (text) => Promise.resolve(text))
    },
  }
}
