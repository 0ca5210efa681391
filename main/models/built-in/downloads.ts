import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { CroftError, type Download } from '../../contract/index.ts'
import type { Transfer } from './transfer.ts'

/** How one kind of model gets onto the disk. */
export interface Carrier<Entry> {
  bring(entry: Entry, underWay: Pick<Transfer, 'signal' | 'report'>): Promise<void>
  /** How much of an unfinished download is on the disk; undefined where there is none. */
  keptBytes(entry: Entry): Promise<number | undefined>
  discard(entry: Entry): Promise<void>
}

export interface Downloads<Entry> {
  /** Starts the download, or joins it. `whenWhole` runs once, before anyone hears that it ended. */
  start(entry: Entry, whenWhole: () => Promise<void>): Promise<void>
  /** Null where nothing is under way, kept or failed. */
  stateOf(entry: Entry): Promise<Download | null>
  pause(entry: Entry): Promise<void>
  discard(entry: Entry): Promise<void>
  /** Resolves when those under way have ended, however they ended. */
  idle(): Promise<void>
  close(): Promise<void>
}

interface Running {
  download: Download
  stop: AbortController
  ended: Promise<void>
}

const progressEveryMs = 250

export function createDownloads<Entry extends { id: string; title: string }>(
  { events, log }: Pick<Foundation, 'events' | 'log'>,
  carrier: Carrier<Entry>,
): Downloads<Entry> {
  const running = new Map<Entry, Running>()
  /** How the last attempt ended, unless it ended well. */
  const unfinished = new Map<Entry, Download>()
  let isClosed = false

  function reporterFor(download: Download) {
    let lastAt = -Infinity
    return (change: Partial<Download>) => {
      Object.assign(download, change)
      if (!change.state && performance.now() - lastAt < progressEveryMs) return

      lastAt = performance.now()
      events.announce(null, { type: 'models.progress', download: { ...download } })
    }
  }

  async function run(
    entry: Entry,
    download: Download,
    signal: AbortSignal,
    whenWhole: () => Promise<void>,
  ): Promise<void> {
    const report = reporterFor(download)
    try {
      download.bytes = (await carrier.keptBytes(entry)) ?? 0
      events.record(null, { type: 'models.changed' })
      await carrier.bring(entry, { signal, report })
      await whenWhole()
    } catch (cause) {
      const error = toCroftError(signal.aborted ? signal.reason : cause)
      if (!signal.aborted) log.failure(`downloading ${entry.id}`, error)
      report(signal.aborted ? { state: 'paused' } : { state: 'failed', error: error.toJSON() })
      unfinished.set(entry, download)
      throw error
    } finally {
      running.delete(entry)
      events.record(null, { type: 'models.changed' })
    }
  }

  async function pause(entry: Entry): Promise<void> {
    const current = running.get(entry)
    current?.stop.abort(
      new CroftError('interrupted', `The download of ${entry.title} was paused.`, {
        remedy: 'Install it again: it resumes where it stopped.',
      }),
    )
    await Promise.allSettled([current?.ended])
  }

  return {
    pause,

    start(entry, whenWhole) {
      if (isClosed) throw new CroftError('interrupted', 'Croft is closing.')
      const joined = running.get(entry)
      if (joined) return joined.ended

      const totalBytes = unfinished.get(entry)?.totalBytes ?? null
      const download: Download = { model: entry.id, state: 'downloading', bytes: 0, totalBytes }
      const stop = new AbortController()
      const ended = run(entry, download, stop.signal, whenWhole)
      unfinished.delete(entry)
      running.set(entry, { download, stop, ended })
      return ended
    },

    async stateOf(entry) {
      const bytes = await carrier.keptBytes(entry)
      const known = running.get(entry)?.download ?? unfinished.get(entry)
      if (known) return { ...known }
      return bytes === undefined
        ? null
        : { model: entry.id, state: 'paused', bytes, totalBytes: null }
    },

    async discard(entry) {
      await pause(entry)
      await carrier.discard(entry)
      unfinished.delete(entry)
      events.record(null, { type: 'models.changed' })
    },

    async idle() {
      await Promise.allSettled([...running.values()].map(({ ended }) => ended))
    },

    async close() {
      isClosed = true
      await Promise.all([...running.keys()].map(pause))
    },
  }
}
