import { toCroftError } from '../../../base/failures.ts'
import { CroftError, isAdult } from '../../../contract/index.ts'
import type { Question } from '../../../records/inbox/index.ts'
import { type Ending, execute } from './execute.ts'
import { foldersOf } from './folders.ts'
import { historyOf } from './history.ts'
import { type Entry, type Journal, openJournal } from './journal.ts'
import type { RunParts } from './parts.ts'
import { piecesOf, type Plan } from './plans.ts'
import { askToRun, runPrefix } from './questions.ts'
import type { RunRecord } from './records.ts'
import type { Runs } from './runs.ts'
import { createSecrets } from './secrets.ts'

/** Moves runs from one state to the next, and holds those that are under way. */
export interface Driver extends Pick<Runs, 'onEnd' | 'onInterrupted' | 'idle' | 'close'> {
  /** Executes a run in the background, from where its log ends. `first` is logged before. */
  start(run: RunRecord, plan: Plan, first: Entry): void
  /** Puts a run's question in the inbox. */
  park(run: RunRecord, state: 'waiting' | 'interrupted', question: Question, first?: Entry): void
  /** Ends a run that is not under way. */
  end(run: RunRecord, ending: Ending): void
  cancel(run: RunRecord): Promise<void>
  /** Resolves when the run is no longer under way. */
  halted(runId: string): Promise<void>
  /** Rejects as soon as Croft closes. */
  whileOpen(work: () => Promise<unknown>): Promise<void>
  requireOpen(): void
}

const cancelled: Ending = {
  state: 'cancelled',
  error: { code: 'interrupted', message: 'The run was cancelled.' },
}

export function createDriver(parts: RunParts): Driver {
  const { store, inbox, log, home, records, reader, tidying } = parts
  const live = new Map<string, { stop: AbortController; halted: Promise<void> }>()
  const listeners: Parameters<Runs['onEnd']>[0][] = []
  const interruptionListeners: typeof listeners = []
  const waiters = new Set<(error: CroftError) => void>()
  let closing: CroftError | undefined

  function withJournal(run: RunRecord, write: (journal: Journal) => void): void {
    const journal = openJournal(parts, run)
    try {
      write(journal)
    } finally {
      journal.close()
    }
  }

  function conclude(run: RunRecord, journal: Journal, { state, output, error }: Ending): void {
    journal.append({ type: 'run.end', path: '', output, error })
    journal.commit(() => {
      inbox.withdraw('approval', runPrefix + run.runId)
      const ended = records.setState(run.runId, state, { error })
      if (ended.isKept) parts.contracts()?.runEnded(ended)
      for (const listener of listeners) listener(ended)
    })
  }

  function ask(run: RunRecord, state: 'waiting' | 'interrupted', question: Question): void {
    const parked = records.setState(run.runId, state, { inboxId: inbox.ask(question) })
    if (state === 'interrupted') for (const listener of interruptionListeners) listener(parked)
  }

  async function drive(run: RunRecord, plan: Plan, journal: Journal, signal: AbortSignal) {
    const { runId, cassette } = run
    const { workspace, scratch, artifacts } = foldersOf(home, run)
    const history = await historyOf(reader.headings(runId), ({ number }) =>
      reader.outputAt(runId, number),
    )
    const mayAsk = run.withoutWall === null && isAdult(plan.rights.caller.person.role)
    const [secrets, input] = [createSecrets(), reader.inputOf(runId)]
    const setting = {
      ...{ needs: parts, runId, journal, history, secrets, signal },
      folders: { workspace, scratch, artifacts, readable: [] },
      tape: cassette && parts.cassettes.open(run, cassette, history.calls),
      withoutWall: run.withoutWall,
      wantedWithoutWall: mayAsk ? { items: [], withoutWall: piecesOf(plan) } : undefined,
    }

    const result = await execute(setting, plan, { input })
    if (result.state === 'waiting') {
      const question = askToRun(parts, run, result.wanted, { input, again: false })
      journal.commit(() => ask(run, 'waiting', question))
    } else if (result.state !== 'aborted') {
      const { state, output, error } = result
      const shown = { output: output && secrets.from(output), error: error && secrets.from(error) }
      if (state === 'done') setting.tape?.finish()
      conclude(run, journal, { state, ...shown })
      if (state === 'done') await Promise.all([workspace, scratch].map(tidying.remove))
    } else if (signal.reason === cancelled) conclude(run, journal, cancelled)
    // After a quit it stays `running`, and the next start judges it as it would after a crash.
    else journal.commit()
  }

  function launch(runId: string, plan: Plan): void {
    const [run, stop] = [records.get(runId), new AbortController()]
    const journal = openJournal(parts, run)
    const halted = drive(run, plan, journal, stop.signal).finally(() => {
      journal.close()
      if (live.get(runId)?.stop === stop) live.delete(runId)
    })
    halted.catch((error: unknown) => giveUp(run, error))
    live.set(runId, { stop, halted })
  }

  /** If not even this can be written, the run stays `running` until it is cancelled or recovered. */
  function giveUp(run: RunRecord, cause: unknown): void {
    log.failure('driving a run', cause)
    try {
      end(run, { state: 'failed', error: toCroftError(cause).toJSON() })
    } catch (error) {
      log.failure('ending a run', error)
    }
  }

  function end(run: RunRecord, ending: Ending): void {
    withJournal(run, (journal) => conclude(run, journal, ending))
  }

  async function idle(): Promise<void> {
    while (live.size > 0) await Promise.allSettled([...live.values()].map(({ halted }) => halted))
    await tidying.idle()
  }

  function requireOpen(): void {
    if (closing) throw closing
  }

  return {
    end,
    idle,
    requireOpen,
    onEnd: (listener) => void listeners.push(listener),
    onInterrupted: (listener) => void interruptionListeners.push(listener),
    halted: async (runId) => live.get(runId)?.halted,

    start(run, plan, first) {
      requireOpen()
      withJournal(run, (journal) => {
        journal.append(first)
        journal.commit(() => {
          inbox.withdraw('approval', runPrefix + run.runId)
          records.setState(run.runId, 'running')
          store.afterCommit(() => launch(run.runId, plan))
        })
      })
    },

    park: (run, state, question, first) =>
      withJournal(run, (journal) => {
        if (first) journal.append(first)
        journal.commit(() => ask(run, state, question))
      }),

    async cancel({ runId }) {
      const running = live.get(runId)
      running?.stop.abort(cancelled)
      await running?.halted

      const run = records.get(runId)
      if (run.endedAt === null && !live.has(runId)) end(run, cancelled)
    },

    async whileOpen(work) {
      requireOpen()
      const closed = Promise.withResolvers<never>()
      waiters.add(closed.reject)
      await Promise.race([work(), closed.promise]).finally(() => waiters.delete(closed.reject))
    },

    close() {
      closing = new CroftError('runtime_unavailable', 'Croft is closing.', {
        remedy: 'A run that was under way is taken up when Croft starts again.',
      })
      for (const reject of waiters) reject(closing)
      for (const { stop } of live.values()) stop.abort(closing)
      return idle()
    },
  }
}
