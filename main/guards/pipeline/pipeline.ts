import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AgentCaller } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import type { Answered, Inbox } from '../../records/inbox/index.ts'
import { type Attempt, createActionRecords, type Origin } from './action-records.ts'
import {
  type Action,
  type Actor,
  type Effect,
  type Plan,
  type Tool,
  touchesOnlyNotes,
} from './action.ts'
import { createApprovals, escalationPrefix, type Waiting } from './approvals.ts'
import type { CoveredNeeds } from './covered-work.ts'
import { type ActionGate, type Hearing, openHearing } from './gating.ts'
import type { Grants } from './grants.ts'
import { createHeldWork } from './held-work.ts'
import { judge, type Verdict } from './judge.ts'
import { cutOff, denied, failed, finished, neverRan, type Outcome } from './outcomes.ts'
import { createUnattended, type Unattended } from './unattended.ts'

export type OutcomeListener = (origin: Origin, name: string, outcome: Outcome) => void
export type StartListener = (origin: Origin, effects: Effect[]) => void
/** `ended` settles when the action has its outcome. */
export type ResumeListener = (origin: Origin, ended: Promise<unknown>) => void

/**
 * What every action of an agent passes. Nothing waits in memory for a person: an action that needs
 * a yes is a stored row, which the answer takes up again, after a restart too.
 */
export interface Pipeline extends Unattended {
  submit(attempt: Omit<Attempt, 'id'>): Promise<Outcome | Waiting>
  /** The action's outcome, if it comes within that time. */
  outcomeOf(waiting: Waiting, milliseconds: number): Promise<Outcome | undefined>
  /** The listener runs in the transaction that records the outcome of a tool call. */
  onOutcome(listener: OutcomeListener): void
  /** The listener runs in the transaction that records that a tool call begins to run. */
  onStart(listener: StartListener): void
  /** The listener runs when a tool call that waited for a person begins to run. */
  onResume(listener: ResumeListener): void
  /** Withdraws a conversation's waiting action, and stops its running one. */
  cancel(conversationId: string): Promise<void>
  /** Marks what a crash cut off. Nothing is run again. */
  recover(): void
  /** Ends every `outcomeOf`. The actions themselves go on waiting. */
  close(): void
}

export interface PipelineNeeds extends Foundation, CoveredNeeds {
  inbox: Inbox
  grants: Grants
  /** In some conversations an agent has fewer rights than its own. */
  actorOf: (caller: AgentCaller, conversationId?: string) => Actor
  gate: ActionGate
  toolsOf: (actor: Actor, conversationId?: string) => Tool[]
  /** What a conversation is for, as people are shown it. */
  viaOf: (conversationId: string) => string
  /** The actions behind methods that an agent may call. Models cannot name them. */
  methods: () => Action[]
  callerOf: (personId: string, agentId: string) => AgentCaller
}

/** A person's yes to the request with this fingerprint, perhaps with one of its wider offers. */
interface Yes {
  fingerprint: string
  offerId: string | null
  /** The name of the adult who gave it for a child or a guest. */
  adult: string | undefined
  onStart: (plan: Plan) => void
}

/** How long an answer stays to see a command end, so that a script finds a quick one done. */
const answerPatienceMs = 1000

export function createPipeline(needs: PipelineNeeds): Pipeline {
  const { store, inbox, grants, log } = needs
  const records = createActionRecords(needs, needs.callerOf)
  const approvals = createApprovals(needs, records)
  const listeners = {
    start: [] as StartListener[],
    outcome: [] as OutcomeListener[],
    resume: [] as ResumeListener[],
  }
  const outcomes = new EventEmitter().setMaxListeners(0)
  const closed = new AbortController()
  const underWay = new Set<{ origin?: Origin; stop: AbortController; ended: Promise<unknown> }>()

  const durably = (work: () => void) => store.transaction(work)
  const lightly = (work: () => void) => store.unsyncedTransaction(work)

  function settle(attempt: Attempt, outcome: Outcome, record = durably): Outcome {
    record(() => {
      const error = outcome.status === 'ok' ? undefined : outcome.error
      records.end({ ...attempt, ruling: outcome.ruling }, outcome.summary, outcome.status, error)
      approvals.withdraw(attempt.id)
      const { origin, name } = attempt
      if (origin) for (const listener of listeners.outcome) listener(origin, name, outcome)
    })
    outcomes.emit(attempt.id, outcome)
    return outcome
  }

  function actionsFor({ origin, via }: Attempt, actor: Actor): Action[] {
    if (origin) return needs.toolsOf(actor, origin.conversationId)
    return via === undefined ? needs.methods() : needs.toolsOf(actor).filter((tool) => tool.overMcp)
  }

  async function verdictOn(
    attempt: Attempt,
    hearing: Hearing,
    signal: AbortSignal,
  ): Promise<Verdict> {
    const { name, input, caller, origin, isRegrounded = false } = attempt
    const actor = needs.actorOf(caller, origin?.conversationId)
    const actions = actionsFor(attempt, actor)
    const action = actions.find((each) => each.name === name)
    if (action) {
      const conversationId = origin?.conversationId
      const rules = grants.rulesFor(caller, conversationId)
      const via = origin ? needs.viaOf(origin.conversationId) : (attempt.via ?? 'command line')
      const use = { action, input, actor, conversationId, via, rules }
      return judge(needs, { ...use, hearing, isRegrounded, signal })
    }

    const summary = excerpt(name, 60)
    const names = offeredTo(actor, actions).map((tool) => tool.name)
    const error = new CroftError('not_found', `There is no tool named "${summary}".`, {
      remedy: `The tools are: ${names.join(', ')}.`,
    })
    return { kind: 'refuse', summary, error }
  }

  async function execute(plan: Plan, signal: AbortSignal): Promise<Outcome> {
    try {
      return finished(plan.summary, await plan.run(signal))
    } catch (cause) {
      if (signal.aborted) return cutOff(plan.summary)
      const error = toCroftError(cause)
      if (error.code === 'internal') log.failure('running an action', error)
      return failed(plan.summary, error)
    }
  }

  /** After a yes the guards run again all the same. */
  async function pass(attempt: Attempt, signal: AbortSignal, yes?: Yes) {
    const hearing = openHearing(needs.gate, attempt.caller, signal, attempt.precedents)
    const verdict = await verdictOn(attempt, hearing, signal)
    const { ruling, remark } = verdict
    if (signal.aborted)
      return settle(attempt, neverRan(('plan' in verdict ? verdict.plan : verdict).summary))
    if (verdict.kind === 'refuse')
      return settle(attempt, { ...failed(verdict.summary, verdict.error), ruling })

    const { plan } = verdict
    const request = verdict.kind === 'ask' ? verdict.request : undefined
    if (verdict.kind === 'ask' && verdict.request.fingerprint !== yes?.fingerprint) {
      const waiting = { ...attempt, input: verdict.input, ruling, precedents: hearing.precedents() }
      const asked = approvals.ask(waiting, plan, verdict.request, { again: yes !== undefined })
      return asked instanceof CroftError ? settle(attempt, failed(plan.summary, asked)) : asked
    }

    const summary = yes?.adult ? `${plan.summary} (allowed by ${yes.adult})` : plan.summary
    // A change to a note stores its own intent, which takes this record to the disk with it. At
    // worst a power cut then leaves the outcome unknown.
    const record = !attempt.origin && !yes && touchesOnlyNotes(plan.effects) ? lightly : durably
    record(() => {
      const offer = request?.offers.find(({ id }) => id === yes?.offerId)
      if (offer) grants.give(attempt.caller, attempt.origin?.conversationId, offer)
      records.open(attempt, summary, 'running')
      const { origin } = attempt
      if (origin) for (const listener of listeners.start) listener(origin, plan.effects)
    })
    yes?.onStart(plan)
    const outcome = await execute({ ...plan, summary }, signal)
    return settle(attempt, { ...outcome, ruling, remark }, record)
  }

  async function start(attempt: Attempt, yes?: Yes): Promise<Outcome | Waiting> {
    const stop = new AbortController()
    const entry = { origin: attempt.origin, stop, ended: pass(attempt, stop.signal, yes) }
    underWay.add(entry)
    try {
      return await entry.ended
    } finally {
      underWay.delete(entry)
    }
  }

  /** A command may run for minutes, and the person's answer does not wait for that. */
  async function resume(attempt: Attempt, yes: Omit<Yes, 'onStart'>): Promise<void> {
    const { origin } = attempt
    const patience = Promise.withResolvers<undefined>()
    const ended: Promise<unknown> = start(attempt, {
      ...yes,
      onStart({ effects, isSlow }) {
        if (origin) for (const listener of listeners.resume) listener(origin, ended)
        if (isSlow || effects.some(({ kind }) => kind === 'command' || kind === 'server_tool'))
          patience.resolve(sleep(answerPatienceMs, undefined, { ref: false }))
      },
    })
    await Promise.race([ended, patience.promise])
  }

  const answers = {
    async apply({ payload: id, answer, revision, note, grant, person }: Answered<string>) {
      const attempt = records.waiting(id)
      if (!attempt) return

      const { id: answererId, name } = person.person
      const adult = answererId === attempt.caller.person.id ? undefined : name
      const { verdict, auditId } = attempt.ruling ?? {}
      if (verdict === 'escalate' && auditId !== undefined)
        needs.gate.decided(auditId, answer === 'allow' ? 'allowed' : 'refused')
      if (answer === 'allow')
        await resume(attempt, { fingerprint: revision, offerId: grant, adult })
      else settle(attempt, denied(attempt.summary, name, note, attempt.ruling))
    },
  }
  inbox.handle('approval', answers)
  inbox.handle('escalation', answers, escalationPrefix)

  return {
    ...createUnattended(needs, { held: createHeldWork(needs), settle, closed: closed.signal }),

    submit: async (attempt) =>
      approvals.alreadyAsked(attempt) ?? start({ ...attempt, id: newId() }),

    async outcomeOf({ actionId }, milliseconds) {
      const timeUp = new AbortController()
      const timer = setTimeout(() => timeUp.abort(), milliseconds)
      const signal = AbortSignal.any([closed.signal, timeUp.signal])
      try {
        return ((await once(outcomes, actionId, { signal })) as [Outcome])[0]
      } catch (error) {
        if (signal.aborted) return undefined
        throw error
      } finally {
        clearTimeout(timer)
      }
    },

    onStart: (listener) => void listeners.start.push(listener),
    onOutcome: (listener) => void listeners.outcome.push(listener),
    onResume: (listener) => void listeners.resume.push(listener),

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

    close: () => closed.abort(),
  }
}

type Terms = Pick<Tool, 'offeredWith' | 'keptByGuests' | 'isOfUse'>

export function offeredTo<Offered extends Action & Terms>(
  actor: Actor,
  tools: Offered[],
): Offered[] {
  const { agent } = actor
  const isSwitchedOn = ({ offeredWith, keptByGuests = false }: Terms) =>
    (keptByGuests && agent.standing === 'guest') ||
    (offeredWith?.some((toggle) => agent.tools[toggle]) ?? true)
  return tools.filter((tool) => isSwitchedOn(tool) && (tool.isOfUse?.(actor) ?? true))
}
