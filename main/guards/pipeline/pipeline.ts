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
import { createApprovals, type Waiting } from './approvals.ts'
import { admitCovered, type CoveredNeeds, type CoveredWork } from './covered-work.ts'
import type { Grants } from './grants.ts'
import { judge, passFences, type Verdict } from './judge.ts'
import { cutOff, denied, failed, finished, neverRan, type Outcome } from './outcomes.ts'

export type OutcomeListener = (origin: Origin, name: string, outcome: Outcome) => void
export type StartListener = (origin: Origin, effects: Effect[]) => void
/** `ended` settles when the action has its outcome. */
export type ResumeListener = (origin: Origin, ended: Promise<unknown>) => void

interface OutsideUse {
  caller: AgentCaller
  via: string
  /** The program's own name for its tool. */
  tool: string
  /** Throws where the call cannot be understood, which refuses it. */
  describe(): Promise<Pick<Plan, 'summary' | 'effects'>>
}

/**
 * What every action of an agent passes. Nothing waits in memory for a person: an action that needs
 * a yes is a stored row, which the answer takes up again, after a restart too.
 */
export interface Pipeline {
  submit(attempt: Omit<Attempt, 'id'>): Promise<Outcome | Waiting>
  /** The action's outcome, if it comes within that time. */
  outcomeOf(waiting: Waiting, milliseconds: number): Promise<Outcome | undefined>
  /**
   * Passes what another program is about to do through the fences alone. Throws the refusal, and
   * records it where a person can see it.
   */
  screen(use: OutsideUse): Promise<void>
  /**
   * Authorizes, fences and executes. Whoever hands in the work records its intent and its outcome,
   * but a refusal under an agent's rights also shows in that agent's activity.
   */
  perform<Value>(work: CoveredWork<Value>, signal: AbortSignal): Promise<Value>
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
  toolsOf: (actor: Actor, conversationId?: string) => Tool[]
  /** The actions behind methods that an agent may call. Models cannot name them. */
  methods: Action[]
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
      records.end(attempt, outcome.summary, outcome.status, error)
      inbox.withdraw('approval', attempt.id)
      const { origin, name } = attempt
      if (origin) for (const listener of listeners.outcome) listener(origin, name, outcome)
    })
    outcomes.emit(attempt.id, outcome)
    return outcome
  }

  function recordRefusal({ caller, via }: CoveredWork<unknown>, outcome: Outcome): void {
    const { person, agent } = caller
    if (!agent || outcome.status !== 'refused') return

    const attempt = { id: newId(), via, name: 'step', input: null, origin: undefined }
    settle({ ...attempt, caller: { person, agent } }, outcome)
  }

  function actionsFor({ origin, via }: Attempt, actor: Actor): Action[] {
    if (origin) return needs.toolsOf(actor, origin.conversationId)
    return via === undefined ? needs.methods : needs.toolsOf(actor).filter((tool) => tool.overMcp)
  }

  async function verdictOn(attempt: Attempt): Promise<Verdict> {
    const { name, input, caller, origin } = attempt
    const actor = needs.actorOf(caller)
    const actions = actionsFor(attempt, actor)
    const action = actions.find((each) => each.name === name)
    if (action) {
      const conversationId = origin?.conversationId
      const rules = grants.rulesFor(caller, conversationId)
      return judge(needs, { action, input, actor, conversationId, rules })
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
    const verdict = await verdictOn(attempt)
    if (verdict.kind === 'refuse') return settle(attempt, failed(verdict.summary, verdict.error))

    const { plan } = verdict
    if (signal.aborted) return settle(attempt, neverRan(plan.summary))
    const request = verdict.kind === 'ask' ? verdict.request : undefined
    if (request && request.fingerprint !== yes?.fingerprint) {
      const asked = approvals.ask(attempt, plan, request, { again: yes !== undefined })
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
    return settle(attempt, await execute({ ...plan, summary }, signal), record)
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
      onStart({ effects }) {
        if (origin) for (const listener of listeners.resume) listener(origin, ended)
        if (effects.some(({ kind }) => kind === 'command' || kind === 'server_tool'))
          patience.resolve(sleep(answerPatienceMs, undefined, { ref: false }))
      },
    })
    await Promise.race([ended, patience.promise])
  }

  inbox.handle('approval', {
    async apply({ payload: id, answer, revision, note, grant, person }: Answered<string>) {
      const attempt = records.waiting(id)
      if (!attempt) return

      const { id: answererId, name } = person.person
      const adult = answererId === attempt.caller.person.id ? undefined : name
      if (answer === 'allow')
        await resume(attempt, { fingerprint: revision, offerId: grant, adult })
      else settle(attempt, denied(attempt.summary, name, note))
    },
  })

  return {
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

    async screen({ caller, via, tool, describe }) {
      let summary = excerpt(tool, 60)
      try {
        const use = await describe()
        summary = use.summary
        await passFences(needs, use.effects, needs.actorOf(caller))
      } catch (cause) {
        const error = toCroftError(cause)
        const attempt = { id: newId(), caller, via, name: 'hook', input: null, origin: undefined }
        settle(attempt, failed(summary, error))
        throw error
      }
    },

    async perform(work, signal) {
      try {
        const plan = await admitCovered(needs, work)
        signal.throwIfAborted()
        return await plan.run(signal)
      } catch (error) {
        if (error instanceof CroftError) recordRefusal(work, failed(work.summary, error))
        throw error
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

export function offeredTo<Offered extends Action & Pick<Tool, 'offeredWith' | 'keptByGuests'>>(
  { agent }: Actor,
  tools: Offered[],
): Offered[] {
  return tools.filter(
    ({ offeredWith, keptByGuests = false }) =>
      (keptByGuests && agent.standing === 'guest') ||
      (offeredWith?.some((toggle) => agent.tools[toggle]) ?? true),
  )
}
