import type { AgentCaller } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import type { Answered, Inbox } from '../../records/inbox/index.ts'
import type { FileFence } from '../fences/index.ts'
import { type Attempt, createActionRecords, type Origin } from './action-records.ts'
import type { Action, Actor, Effect, Plan, Tool } from './action.ts'
import { judge, type Request, type Verdict } from './judge.ts'
import { cutOff, denied, failed, neverRan, type Outcome } from './outcomes.ts'

export interface Waiting {
  status: 'waiting'
  inboxId: string
}

export type OutcomeListener = (origin: Origin, name: string, outcome: Outcome) => void

/**
 * What every action of an agent passes. Nothing waits in memory for a person: an action that needs
 * a yes is a stored row, which the answer takes up again, after a restart too.
 */
export interface Pipeline {
  submit(attempt: Omit<Attempt, 'id'>): Promise<Outcome | Waiting>
  /**
   * Passes what another program is about to do through the fences alone. Throws the refusal, and
   * records it where a person can see it.
   */
  screen(use: {
    caller: AgentCaller
    via: string
    summary: string
    effects: Effect[]
  }): Promise<void>
  /** The listener runs in the transaction that records the outcome of a tool call. */
  onOutcome(listener: OutcomeListener): void
  /** Withdraws a conversation's waiting action, and stops its running one. */
  cancel(conversationId: string): Promise<void>
  /** Marks what a crash cut off. Nothing is run again. */
  recover(): void
}

export interface PipelineNeeds extends Foundation {
  inbox: Inbox
  fence: FileFence
  tools: Tool[]
  /** The actions behind methods that an agent may call. Models cannot name them. */
  methods: Action[]
  callerOf: (personId: string, agentId: string) => AgentCaller
  actorOf: (caller: AgentCaller) => Actor
}

export function createPipeline(needs: PipelineNeeds): Pipeline {
  const { store, inbox, fence, log } = needs
  const records = createActionRecords(needs, needs.callerOf)
  const listeners: OutcomeListener[] = []
  const underWay = new Set<{ origin?: Origin; stop: AbortController; ended: Promise<unknown> }>()

  function settle(attempt: Attempt, outcome: Outcome): Outcome {
    store.transaction(() => {
      const error = outcome.status === 'ok' ? undefined : outcome.error
      records.end(attempt, outcome.summary, outcome.status, error)
      inbox.withdraw('approval', attempt.id)
      const { origin, name } = attempt
      if (origin) for (const listener of listeners) listener(origin, name, outcome)
    })
    return outcome
  }

  async function verdictOn({ name, input, caller, origin }: Attempt): Promise<Verdict> {
    const actor = needs.actorOf(caller)
    const action = (origin ? needs.tools : needs.methods).find((each) => each.name === name)
    if (action) return judge(fence, action, input, actor)

    const summary = excerpt(name, 60)
    const error = new CroftError('not_found', `There is no tool named "${summary}".`, {
      remedy: `The tools are: ${offeredTo(actor, needs.tools)
        .map((tool) => tool.name)
        .join(', ')}.`,
    })
    return { kind: 'refuse', summary, error }
  }

  function ask(attempt: Attempt, { summary }: Plan, { fingerprint, ...request }: Request): Waiting {
    const { id, caller, input, origin } = attempt
    return store.transaction(() => {
      records.open(attempt, summary, 'waiting')
      const inboxId = inbox.ask({
        kind: 'approval',
        personId: caller.person.id,
        subject: id,
        revision: fingerprint,
        payload: id,
        card: {
          ...request,
          title: `${caller.agent.name} wants to ${summary.replace(/^./, (first) => first.toLowerCase())}`,
          answers: ['allow', 'deny'],
          agent: caller.agent.name,
          conversationId: origin?.conversationId,
          input,
        },
      })
      return { status: 'waiting', inboxId }
    })
  }

  async function execute(plan: Plan, signal: AbortSignal): Promise<Outcome> {
    try {
      return { status: 'ok', summary: plan.summary, output: await plan.run(signal) }
    } catch (cause) {
      if (signal.aborted) return cutOff(plan.summary)
      const error = toCroftError(cause)
      if (error.code === 'internal') log.failure('running an action', error)
      return failed(plan.summary, error)
    }
  }

  /** `allowed` is the fingerprint that a person said yes to. The guards run again all the same. */
  async function pass(attempt: Attempt, signal: AbortSignal, allowed?: string) {
    const verdict = await verdictOn(attempt)
    if (verdict.kind === 'refuse') return settle(attempt, failed(verdict.summary, verdict.error))

    const { plan } = verdict
    if (signal.aborted) return settle(attempt, neverRan(plan.summary))
    if (verdict.kind === 'ask' && verdict.request.fingerprint !== allowed) {
      const changed = allowed === undefined ? '' : ' Things have changed since you allowed it.'
      return ask(attempt, plan, { ...verdict.request, reason: verdict.request.reason + changed })
    }

    records.open(attempt, plan.summary, 'running')
    return settle(attempt, await execute(plan, signal))
  }

  async function start(attempt: Attempt, allowed?: string): Promise<Outcome | Waiting> {
    const stop = new AbortController()
    const entry = { origin: attempt.origin, stop, ended: pass(attempt, stop.signal, allowed) }
    underWay.add(entry)
    try {
      return await entry.ended
    } finally {
      underWay.delete(entry)
    }
  }

  inbox.handle('approval', {
    async apply({ payload: id, answer, revision, note, person }: Answered<string>) {
      const attempt = records.waiting(id)
      if (!attempt) return
      if (answer === 'allow') await start(attempt, revision)
      else settle(attempt, denied(attempt.summary, person.person.name, note))
    },
  })

  return {
    submit: (attempt) => start({ ...attempt, id: newId() }),

    screen: () => Promise.reject(new CroftError('fenced', 'Nothing is screened yet.')),

    onOutcome: (listener) => void listeners.push(listener),

    async cancel(conversationId) {
      const own = [...underWay].filter(({ origin }) => origin?.conversationId === conversationId)
      for (const { stop } of own) stop.abort()
      await Promise.allSettled(own.map(({ ended }) => ended))
      for (const attempt of records.waitingIn(conversationId))
        settle(attempt, neverRan(attempt.summary))
    },

    recover() {
      for (const attempt of records.running()) settle(attempt, cutOff(attempt.summary))
    },
  }
}

export function offeredTo({ agent }: Actor, tools: Tool[]): Tool[] {
  return tools.filter(
    ({ offeredWith }) => offeredWith?.some((toggle) => agent.tools[toggle]) ?? true,
  )
}
