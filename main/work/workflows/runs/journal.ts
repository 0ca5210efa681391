import type { Foundation } from '../../../base/foundation.ts'
import type { RunEvent, Subject } from '../../../contract/index.ts'
import type { RunRecord } from './records.ts'
import { portableJson } from './values.ts'

export interface Entry extends Omit<RunEvent, 'number' | 'at' | 'shortened'> {
  /** On the start of a process or an outside call. */
  hasEffect?: boolean
  /** The cassette's entry that it used up. */
  callKey?: string
}

/** The writing end of one run's log. A run has one at a time. */
export interface Journal {
  /** It is durable after the next commit, which comes by itself within a moment. */
  append(entry: Entry): void
  reach(subject: Subject): void
  /** `together` joins the transaction. */
  commit(together?: () => void): void
  bytes(): number
  /** Drops what is not committed. */
  close(): void
}

const batchMilliseconds = 200
const batchEntries = 1000
const bytesOfARow = 100

const insertEvent = `
  INSERT INTO run_events
  VALUES (:runId, :number, :at, :type, :path, :hasEffect, :callKey, :bytes, :details, :input, :output)`

/** Until `isStored`, commits are put off, as for a check whose run may not be kept. */
export function openJournal(
  { store, events, clock, home, log }: Foundation,
  run: Pick<RunRecord, 'runId' | 'personId' | 'reached'>,
  isStored = () => true,
): Journal {
  const { runId, personId } = run
  const json = portableJson(home)
  const reached = new Map(run.reached.map((each) => [`${each.kind}:${each.name}`, each]))
  const totals = store.one<{ number: number; bytes: number }>(
    'SELECT count(*) AS number, total(bytes) AS bytes FROM run_events WHERE run_id = ?',
    runId,
  )
  let pending: ReturnType<typeof toRow>[] = []
  let reachedStored = reached.size
  let timer: NodeJS.Timeout | undefined

  function toRow({ type, path, hasEffect = false, callKey, input, output, ...details }: Entry) {
    const texts = {
      details: json.write(details),
      input: input === undefined ? null : json.write(input),
      output: output === undefined ? null : json.write(output),
    }
    const sizes = [path, ...Object.values(texts)].map((text) => Buffer.byteLength(text ?? ''))
    return {
      ...{ runId, number: totals.number + 1, at: clock.now().toISOString(), type, path, ...texts },
      hasEffect: Number(hasEffect),
      callKey: callKey ?? null,
      bytes: sizes.reduce((sum, size) => sum + size, bytesOfARow),
    }
  }

  function commit(together?: () => void): void {
    if (!isStored()) return
    store.transaction(() => {
      for (const row of pending) store.run(insertEvent, row)
      if (reached.size > reachedStored) {
        const subjects = JSON.stringify([...reached.values()])
        store.run('UPDATE runs SET reached = ? WHERE id = ?', subjects, runId)
      }
      together?.()
    })
    pending = []
    reachedStored = reached.size
  }

  function showProgress(): void {
    timer = undefined
    try {
      commit()
      events.announce(personId, { type: 'run.progress', runId })
    } catch (error) {
      // The entries stay pending, so the run itself meets the failure at its next commit.
      log.failure("writing a run's log", error)
    }
  }

  return {
    commit,
    bytes: () => totals.bytes,
    reach: (subject) => void reached.set(`${subject.kind}:${subject.name}`, subject),

    close() {
      clearTimeout(timer)
      if (timer) events.announce(personId, { type: 'run.progress', runId })
    },

    append(entry) {
      if (pending.length >= batchEntries) commit()

      const row = toRow(entry)
      pending.push(row)
      totals.number = row.number
      totals.bytes += row.bytes
      if (isStored()) timer ??= setTimeout(showProgress, batchMilliseconds)
    },
  }
}
