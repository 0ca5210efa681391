import { setImmediate } from 'node:timers/promises'
import { toCroftError } from '../../../base/failures.ts'
import type { CroftError } from '../../../contract/index.ts'
import type { EmbedderChoice } from '../embedders.ts'
import type { RecallNeeds } from '../needs.ts'
import { among, kindOf, vaultIdOf } from '../shelves.ts'
import { readConversations } from './conversations.ts'
import { dropOtherVectors, embedNext } from './embedding.ts'
import type { PassageStore } from './passage-store.ts'

/** Works off what is due in short steps, a shelf at a time, so that none starves another. */
export interface Indexer {
  /** Tries everything at once, what has failed included, and resolves when nothing more can be done. */
  settle(): Promise<void>
  /** Like `settle`, but leaves the embedding for later. */
  readAll(): Promise<void>
  /** Reads, for a moment, what was just written on these shelves. It embeds nothing. */
  freshen(shelves: number[]): Promise<void>
  /** Why a shelf's reading has stopped or, given a model, its embedding. */
  problemOf(shelf: number, model?: string): CroftError | undefined
  isWorking(): boolean
  /** Has work begin soon, in a Croft that lasts. */
  nudge(): void
  start(): void
  close(): Promise<void>
}

const lookEveryMs = 5000
const nudgeMs = 250
const retryMs = 60_000
const freshenMs = 100
const notesPerStep = 50

export function createIndexer(
  needs: RecallNeeds,
  held: PassageStore,
  embedders: EmbedderChoice,
): Indexer {
  const { store, clock, log } = needs
  const closing = new AbortController()
  const problems = new Map<string, { error: CroftError; at: number }>()
  const jobOf = (shelf: number, model = '') => `${shelf} ${model}`
  let working: Promise<void> | undefined
  let looking: NodeJS.Timeout | undefined
  let nudged: NodeJS.Timeout | undefined
  /** While someone waits for it, embedding is not held back. */
  let waiters = 0

  /** A failure is kept, and shown until the job succeeds. The other jobs go on. */
  async function attempt(job: string, step: () => boolean | Promise<boolean>): Promise<boolean> {
    const now = clock.now().getTime()
    if (closing.signal.aborted || now < (problems.get(job)?.at ?? -Infinity) + retryMs) return false
    try {
      const didWork = await step()
      problems.delete(job)
      return didWork
    } catch (error) {
      problems.set(job, { error: toCroftError(error), at: now })
      return false
    }
  }

  /** A read counts as validated once its vault is, if the note is still at that revision. */
  function validate(shelf: number): number {
    const ids = store.all<{ id: number }>(
      `SELECT sources.id FROM sources JOIN notes ON notes.id = note_id
       WHERE shelf = ? AND unvalidated IS NOT NULL AND sources.revision = notes.revision
       LIMIT (SELECT iif(unvalidated IS NULL, 1000, 0) FROM vaults WHERE id = ?)`,
      shelf,
      vaultIdOf(shelf),
    )
    if (ids.length === 0) return 0
    const sql = `UPDATE sources SET unvalidated = NULL WHERE id IN ${among}`
    return store.run(sql, JSON.stringify(ids.map(({ id }) => id)))
  }

  async function readNotes(shelf: number): Promise<boolean> {
    const validated = validate(shelf)
    const due = store.all<{ path: string }>(
      `SELECT path FROM sources JOIN notes ON notes.id = note_id
       WHERE shelf = ? AND due IS NOT NULL LIMIT ${notesPerStep}`,
      shelf,
    )
    const paths = due.map(({ path }) => path)
    if (paths.length > 0) await needs.vaults().reread(vaultIdOf(shelf), paths)
    return validated + paths.length > 0
  }

  const read = (shelf: number) =>
    attempt(jobOf(shelf), () =>
      kindOf(shelf) === 'note' ? readNotes(shelf) : readConversations(needs, held, shelf),
    )

  async function embed(shelf: number): Promise<boolean> {
    if (waiters === 0 && needs.restraint.reason()) return false
    const wanted = embedders.ofShelf(shelf)
    // With no model at all the vectors stay, since a file that went missing may come back.
    let didWork = wanted.length > 0 && dropOtherVectors(store, shelf, wanted)
    for (const embedder of wanted) {
      const step = () => embedNext(store, shelf, embedder, closing.signal)
      if (await attempt(jobOf(shelf, embedder.id), step)) didWork = true
    }
    return didWork
  }

  /** Returns whether any shelf had work. */
  async function round(step: (shelf: number) => Promise<boolean>): Promise<boolean> {
    let didWork = false
    for (const { id } of store.all<{ id: number }>('SELECT id FROM shelves WHERE sources > 0')) {
      if (closing.signal.aborted) return false
      if (!(await step(id))) continue
      didWork = true
      await setImmediate()
    }
    return didWork
  }

  function work(): Promise<void> {
    const rounds = async () => {
      // Words come first: they are quick, and make a note findable at all.
      while (!closing.signal.aborted && ((await round(read)) || (await round(embed))));
    }
    return (working ??= rounds().finally(() => (working = undefined)))
  }

  const workUnasked = () => void work().catch((error: unknown) => log.failure('indexing', error))
  const retryAll = () => problems.forEach((problem) => (problem.at = -Infinity))

  function nudge(): void {
    if (!looking) return
    nudged ??= setTimeout(() => {
      nudged = undefined
      workUnasked()
    }, nudgeMs).unref()
  }

  needs.encoders.onChange(() => {
    retryAll()
    nudge()
  })

  return {
    nudge,
    isWorking: () => working !== undefined,
    problemOf: (shelf, model) => problems.get(jobOf(shelf, model))?.error,

    async settle() {
      await needs.encoders.idle?.()
      // A round that is under way may have passed what has just fallen due.
      await working
      retryAll()
      waiters++
      await work().finally(() => waiters--)
    },

    async readAll() {
      retryAll()
      while (await round(read));
      nudge()
    },

    async freshen(shelves) {
      const deadline = performance.now() + freshenMs
      for (const shelf of shelves) {
        while (performance.now() < deadline && (await read(shelf)));
      }
    },

    start() {
      looking ??= setInterval(workUnasked, lookEveryMs).unref()
      nudge()
    },

    async close() {
      clearInterval(looking)
      clearTimeout(nudged)
      looking = undefined
      closing.abort()
      await Promise.allSettled([working])
    },
  }
}
