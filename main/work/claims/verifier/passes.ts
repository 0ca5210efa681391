import { setImmediate } from 'node:timers/promises'
import { toCroftError } from '../../../base/failures.ts'
import type { Foundation } from '../../../base/foundation.ts'
import type { Failure, Ledger } from '../../../contract/index.ts'
import type { Verifier } from './verifier.ts'

const passesAtOnce = 4

export interface PassOrder {
  runId: string
  isAsked: boolean
}

/** Which runs are due to be verified. That is stored, so a crash only delays a pass. */
export interface Passes extends Pick<Verifier, 'settled' | 'onSettled' | 'idle'> {
  /** Joins the caller's transaction. A run has one pass at a time, so one under way is followed by another. */
  request(order: PassOrder): void
  stateOf(runId: string): Pick<Ledger, 'state' | 'error'> | undefined
  /** Takes passes up until the signal aborts. */
  work(signal: AbortSignal): void
}

interface DueRow {
  runId: string
  isAsked: number
  requests: number
}

/** Returns its last writes, which join the transaction in which the pass settles. */
type Perform = (order: PassOrder) => Promise<() => void>

export function createPasses({ store, log }: Foundation, perform: Perform): Passes {
  const underWay = new Map<string, Promise<void>>()
  const waiting = new Map<string, PromiseWithResolvers<void>>()
  /** Passes whose ending could not be stored, as on a full disk. They stay due for the next start. */
  const stuck = new Map<string, Failure>()
  const listeners: ((runId: string) => void)[] = []
  let working: AbortSignal | undefined

  function stateOf(runId: string): ReturnType<Passes['stateOf']> {
    const unstored = stuck.get(runId)
    if (unstored) return { state: 'failed', error: unstored }

    const sql = 'SELECT state, error FROM verify_passes WHERE run_id = ?'
    const row = store.get<{ state: Ledger['state']; error: string | null }>(sql, runId)
    if (!row) return undefined
    const { state, error } = row
    return error === null ? { state } : { state, error: JSON.parse(error) as Failure }
  }

  function takeUp(): void {
    const signal = working
    if (!signal || signal.aborted) return

    const due = store.all<DueRow>(
      `SELECT run_id AS runId, is_asked AS isAsked, requests
       FROM verify_passes WHERE state = 'pending' ORDER BY rowid LIMIT ?`,
      passesAtOnce + stuck.size,
    )
    for (const pass of due) {
      if (underWay.size >= passesAtOnce) return
      if (!underWay.has(pass.runId) && !stuck.has(pass.runId)) begin(pass, signal)
    }
  }

  function begin(pass: DueRow, signal: AbortSignal): void {
    const { runId } = pass
    const ended = carryOut(pass, signal)
      .catch((error: unknown) => {
        stuck.set(runId, toCroftError(error).toJSON())
        log.failure('storing the end of a verify pass', error)
      })
      .then(() => {
        underWay.delete(runId)
        if (stateOf(runId)?.state !== 'pending') release(runId)
        takeUp()
      })
      .catch((error: unknown) => {
        release(runId)
        log.failure('taking up the next verify pass', error)
      })
    underWay.set(runId, ended)
  }

  async function carryOut(pass: DueRow, signal: AbortSignal): Promise<void> {
    try {
      // Whoever ended the run is answered first.
      await setImmediate()
      const write = await perform({ runId: pass.runId, isAsked: pass.isAsked === 1 })
      store.transaction(() => {
        write()
        end(pass)
      })
    } catch (error) {
      if (signal.aborted) return
      log.failure('verifying a run', error)
      store.transaction(() => end(pass, toCroftError(error).toJSON()))
    }
  }

  function end({ runId, requests }: DueRow, error?: Failure): void {
    const changed = store.run(
      'UPDATE verify_passes SET state = ?, error = ?, is_asked = 0 WHERE run_id = ? AND requests = ?',
      error ? 'failed' : 'settled',
      error ? JSON.stringify(error) : null,
      runId,
      requests,
    )
    if (changed > 0) for (const listener of listeners) listener(runId)
  }

  function release(runId: string): void {
    waiting.get(runId)?.resolve()
    waiting.delete(runId)
  }

  return {
    stateOf,
    onSettled: (listener) => void listeners.push(listener),

    request({ runId, isAsked }) {
      store.run(
        `INSERT INTO verify_passes (run_id, state, requests, is_asked) VALUES (?, 'pending', 1, ?)
         ON CONFLICT DO UPDATE SET state = 'pending', error = NULL, requests = requests + 1,
                                   is_asked = max(is_asked, excluded.is_asked)`,
        runId,
        Number(isAsked),
      )
      stuck.delete(runId)
      store.afterCommit(takeUp)
    },

    work(signal) {
      working = signal
      signal.addEventListener('abort', () => [...waiting.keys()].forEach(release))
      takeUp()
    },

    async settled(runId) {
      if (working?.aborted || stateOf(runId)?.state !== 'pending') return

      const waiter = waiting.get(runId) ?? Promise.withResolvers()
      waiting.set(runId, waiter)
      await waiter.promise
    },

    async idle() {
      while (underWay.size > 0) await Promise.all(underWay.values())
    },
  }
}
