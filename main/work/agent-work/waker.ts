import { isStillOpen } from '../../contract/index.ts'
import type { StoredRun } from '../workflows/index.ts'
import { agentWorkLimits as limits } from './limits.ts'
import type { AgentWorkNeeds } from './needs.ts'
import { type Due, nextTelling } from './notices.ts'

/**
 * Tells a conversation how the run that it launched has ended. What is due is stored with the run's
 * end and struck off with the notice, so each thing is told once whatever happens in between.
 */
export interface Waker {
  recover(): void
  close(): void
}

interface DueRow {
  conversationId: string
  endedAt: number
  isEndDue: number
  isVerdictDue: number
}

const selectDue = `
  SELECT conversation_id AS conversationId, ended_at AS endedAt, is_end_due AS isEndDue,
         is_verdict_due AS isVerdictDue
  FROM due_notices WHERE run_id = ?`

export function createWaker(needs: AgentWorkNeeds): Waker {
  const { store, clock, log, runs, claims, turns, conversations } = needs
  const held = new Map<string, NodeJS.Timeout>()
  let isClosed = false

  function noteEnd({ runId, kind, state, conversationId }: StoredRun): void {
    if (conversationId === undefined || kind === 'check') return

    // The conversation may have been deleted since the launch.
    store.run(
      'INSERT OR REPLACE INTO due_notices SELECT ?, id, ?, 1, ? FROM conversations WHERE id = ?',
      runId,
      clock.now().getTime(),
      Number(state !== 'interrupted' && claims.layer() !== undefined),
      conversationId,
    )
    store.afterCommit(() => attend(runId))
  }

  function keep(runId: string, { isEndDue, isVerdictDue }: Due): void {
    const sql =
      isEndDue || isVerdictDue
        ? 'UPDATE due_notices SET is_end_due = 0 WHERE run_id = ?'
        : 'DELETE FROM due_notices WHERE run_id = ?'
    store.run(sql, runId)
  }

  function tell(runId: string): void {
    const row = store.get<DueRow>(selectDue, runId)
    const run = row && runs.byId(runId)
    // A run that has been resumed is told of when it ends again.
    if (!row || !run || isStillOpen(run.state)) return

    const due = { isEndDue: row.isEndDue === 1, isVerdictDue: row.isVerdictDue === 1 }
    const telling = nextTelling(due, runs.resultOf(run), isGraceOver(row.endedAt))
    if (!telling) {
      if (due.isEndDue) hold(runId, row.endedAt)
      return
    }

    store.transaction(() => {
      keep(runId, telling.rest)
      if (telling.notice) turns.wake(conversations.byId(row.conversationId), telling.notice)
    })
  }

  /** A clock that was put back must not hold a notice for as long. */
  function isGraceOver(endedAt: number): boolean {
    return Math.abs(clock.now().getTime() - endedAt) >= limits.verdictGraceMs
  }

  /** The clock decides, not the timer, which stands still while the machine sleeps. */
  function hold(runId: string, endedAt: number): void {
    const look = () => isGraceOver(endedAt) && attend(runId)
    held.set(runId, setInterval(look, limits.tickMs).unref())
  }

  /** What cannot be told now stays due, for the next start. */
  function attend(runId: string): void {
    clearInterval(held.get(runId))
    held.delete(runId)
    if (isClosed) return

    try {
      tell(runId)
    } catch (error) {
      log.failure('telling a conversation of its run', error)
    }
  }

  function attendAll(): void {
    const sql = 'SELECT run_id AS runId FROM due_notices ORDER BY rowid'
    for (const { runId } of store.all<{ runId: string }>(sql)) attend(runId)
  }

  runs.onEnd(noteEnd)
  runs.onInterrupted(noteEnd)
  claims.onSettled((runId) => store.afterCommit(() => attend(runId)))
  claims.onSwitched(attendAll)

  return {
    recover: attendAll,
    close() {
      isClosed = true
      held.forEach(clearInterval)
    },
  }
}
