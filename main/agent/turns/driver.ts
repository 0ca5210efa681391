import { toCroftError } from '../../base/failures.ts'
import { CroftError, isStillOpen } from '../../contract/index.ts'
import type { Thread, Turn } from '../../records/conversations/index.ts'
import { createRecaller, resultBlock } from '../context/index.ts'
import { cutShort, keptOfDraft } from './cutting-short.ts'
import type { Endings } from './endings.ts'
import { handleEscalations } from './escalations.ts'
import { endOf, respondToCall } from './gating.ts'
import { createLoop } from './loop.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'
import { createTitles } from './titles.ts'
import type { Wakes } from './wakes.ts'

interface Driving extends LiveTurn {
  stop: AbortController
  /** Rejects only if the turn's end could not be stored. */
  ended: Promise<void>
}

type Listener = (turn: Turn) => unknown

/** Starts, resumes and ends turns. A conversation has one at a time. */
export interface Driver {
  driving(thread: Thread): Driving | undefined
  all(): Driving[]
  drive(turn: Turn): void
  /** Ends a turn that is running or waiting, and keeps its text. */
  stop(turn: Turn): Promise<void>
  /** Whether this process asked the question that the turn waits on. */
  isWaitingHere(turn: Turn): boolean
  /** Ends a turn that was running when its process ended. */
  abandon(turn: Turn): Promise<void>
  /** Gives the wakes that wait a turn, unless one is open. */
  answerWakes(thread: Thread): void
  /** Returns the function that stops listening. */
  onEnded: (listener: Listener) => () => void
  onRound: (listener: Listener) => void
  /** How often this process has begun to drive a turn. */
  begun(): number
  idle(): Promise<void>
  close(): Promise<void>
}

export function createDriver(needs: TurnNeeds, wakes: Wakes, endings: Endings): Driver {
  const { store, pipeline, log, conversations } = needs
  const { messages, turns } = conversations
  const runLoop = createLoop(needs, endings, (turn) => tell(roundListeners, turn))
  const titles = createTitles(needs)
  const active = new Map<string, Driving>()
  const waitingHere = new Set<number>()
  const [endListeners, roundListeners] = [new Set<Listener>(), new Set<Listener>()]
  let begun = 0
  let isClosed = false

  /** `action` is the end of a call that a person has just allowed. */
  async function run(live: LiveTurn, action?: Promise<unknown>): Promise<void> {
    try {
      if (action) await action
      live.signal.throwIfAborted()
      await runLoop(live)
    } catch (cause) {
      const error = live.signal.aborted ? undefined : toCroftError(cause)
      if (error?.code === 'internal') log.failure('taking a turn', error)
      await pipeline.cancel(live.turn.thread.id)
      const kept = await keptOfDraft(needs, live, error ? 'failed' : 'stopped')
      live.draft = null
      cutShort(needs, live.turn, [...kept, ...(await endings.noticesFor(live.turn))], error)
    }
  }

  /** A listener's fault is not the turn's. */
  function tell(listeners: Set<Listener>, turn: Turn): void {
    for (const listener of [...listeners]) {
      try {
        listener(turn)
      } catch (error) {
        log.failure('following a turn', error)
      }
    }
  }

  function tellOfEnd(turn: Turn): void {
    const ended = turns.byId(turn.id) ?? { ...turn, state: 'stopped' }
    if (ended.state !== 'running' && ended.state !== 'waiting') tell(endListeners, ended)
  }

  function afterRun(turn: Turn): void {
    const state = turns.latest(turn.thread)?.state
    if (state === 'waiting') waitingHere.add(turn.id)
    else waitingHere.delete(turn.id)
    if (state === 'done') titles.afterTurn(turn)
    tellOfEnd(turn)
    answerWakes(turn.thread)
  }

  function begin(turn: Turn, stop: AbortController, action?: Promise<unknown>): Driving {
    const { promise: ended, resolve, reject } = Promise.withResolvers<undefined>()
    const driving: Driving = {
      turn,
      activity: action ? 'processing' : 'thinking',
      stop,
      signal: stop.signal,
      draft: null,
      ended,
      failedModels: new Set(),
      hasReportedFitting: false,
      recaller: createRecaller(needs, turn.thread.id, stop.signal),
      recalled: new Map(),
    }
    begun++
    active.set(turn.thread.id, driving)
    waitingHere.delete(turn.id)

    const release = () => {
      active.delete(turn.thread.id)
      afterRun(turn)
    }
    run(driving, action)
      .finally(release)
      .then(() => resolve(undefined), reject)
    ended.catch((error: unknown) => log.failure('storing the end of a turn', error))
    return driving
  }

  function drive(turn: Turn, action?: Promise<unknown>): void {
    const stop = new AbortController()
    if (isClosed) stop.abort()
    begin(turn, stop, action)
  }

  /** What cannot be answered now stays queued, for the end of the next turn or the next start. */
  function answerWakes(thread: Thread): void {
    if (isClosed || active.has(thread.id)) return
    try {
      if (endOf(needs, thread)) return
      const state = turns.latest(thread)?.state
      const turn = isStillOpen(state) ? undefined : wakes.take(thread)
      if (turn) drive(turn)
    } catch (error) {
      log.failure('waking a conversation', error)
    }
  }

  async function stop(turn: Turn): Promise<void> {
    const stopper = active.get(turn.thread.id)?.stop ?? new AbortController()
    stopper.abort()
    const { ended } = active.get(turn.thread.id) ?? begin(turn, stopper)
    await Promise.all([pipeline.cancel(turn.thread.id), ended])
  }

  pipeline.onResume(({ conversationId }, action) => {
    const turn = turns.latest(conversations.byId(conversationId))
    if (turn?.state !== 'waiting' || active.has(conversationId)) return
    turns.mark(turn, { state: 'running' })
    drive(turn, action)
    // Nothing else would stop an action that was allowed while Croft was closing.
    if (isClosed) void stop(turn)
  })

  pipeline.onOutcome(({ conversationId, callId }, name, outcome) => {
    const thread = conversations.byId(conversationId)
    messages.add(thread, { role: 'tool', blocks: [resultBlock(callId, name, outcome)] })
    if (outcome.ruling) respondToCall(needs, thread, outcome.ruling)

    // A person's answer has ended the action that the turn was waiting on, without its running.
    const turn = turns.latest(thread)
    if (turn?.state !== 'waiting' || active.has(thread.id)) return
    turns.mark(turn, { state: 'running' })
    if (outcome.status !== 'interrupted') store.afterCommit(() => drive(turn))
  })

  handleEscalations(needs, {
    endings,
    runOf: (thread) => active.get(thread.id)?.ended,
    goOn: (turn) => (turns.byId(turn.id)?.state === 'running' ? drive(turn) : afterRun(turn)),
  })

  async function idle(): Promise<void> {
    do {
      await Promise.allSettled([...active.values()].map(({ ended }) => ended))
      await titles.idle()
    } while (active.size > 0)
  }

  return {
    drive,
    stop,
    idle,
    answerWakes,
    begun: () => begun,
    all: () => [...active.values()],
    driving: (thread) => active.get(thread.id),
    isWaitingHere: (turn) => waitingHere.has(turn.id),

    async abandon(turn) {
      const error = new CroftError('interrupted', 'Croft stopped before this turn had finished.', {
        remedy: 'Retry, or just go on.',
      })
      // The crash may have come between a question's being stored and the turn's beginning to wait.
      await pipeline.cancel(turn.thread.id)
      cutShort(needs, turn, await endings.noticesFor(turn), error)
      tellOfEnd(turn)
    },

    onEnded(listener) {
      endListeners.add(listener)
      return () => void endListeners.delete(listener)
    },
    onRound: (listener) => void roundListeners.add(listener),

    async close() {
      isClosed = true
      titles.stop()
      await Promise.allSettled([...active.values()].map(({ turn }) => stop(turn)))
      await idle()
    },
  }
}
