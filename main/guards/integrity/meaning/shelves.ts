import { createBreather } from '../../../base/slices.ts'
import { plural } from '../../../base/text.ts'
import { CroftError, type EntryKind } from '../../../contract/index.ts'
import type { Embedder } from '../../../models/index.ts'
import { type Canon, type Entry, type EntryIndex, keptInStep } from '../entries.ts'
import { entriesAtOnce, type EntryVectors } from './entry-vectors.ts'
import { createNeighbours, type Neighbours } from './neighbours.ts'

/** One canon's vectors from one model. */
interface Shelf extends EntryIndex {
  kinds: Map<EntryKind, Neighbours>
  missing: Set<Entry>
}

/** Gives what there is to search, once every entry of those kinds is in it. */
export type Shelves = (
  sought: { canons: Canon[]; kinds: EntryKind[] },
  signal: AbortSignal,
) => Promise<Neighbours[]>

const defaultPatienceMs = 30_000

export function createShelves(
  vectors: Pick<EntryVectors, 'stored' | 'make'>,
  model: Embedder,
  patienceMs = defaultPatienceMs,
): Shelves {
  const shelfOf = keptInStep(startShelf)

  /** The newest first, as the background begins with the oldest. */
  async function fill(shelf: Shelf, kinds: EntryKind[], deadline: number, signal: AbortSignal) {
    const breathe = createBreather()
    const due = [...shelf.missing].filter(({ kind }) => kinds.includes(kind))

    while (due.length > 0) {
      const unmade = due.splice(-entriesAtOnce).filter((entry) => {
        const vector = shelf.missing.has(entry) && vectors.stored(entry, model)
        if (vector) place(shelf, entry, vector)
        return shelf.missing.has(entry)
      })
      if (unmade.length > 0) {
        if (performance.now() >= deadline) throw stillReading(model, due.length + unmade.length)
        const made = await vectors.make(unmade, model, signal)
        unmade.forEach((entry, index) => made[index] && place(shelf, entry, made[index]))
      }
      await breathe()
    }
  }

  return async ({ canons, kinds }, signal) => {
    const deadline = performance.now() + patienceMs
    const shelves = canons.map(shelfOf)
    for (const shelf of shelves) await fill(shelf, kinds, deadline, signal)
    return shelves.flatMap((shelf) => kinds.flatMap((kind) => shelf.kinds.get(kind) ?? []))
  }
}

function startShelf(): Shelf {
  const kinds = new Map<EntryKind, Neighbours>()
  const missing = new Set<Entry>()
  return {
    kinds,
    missing,
    add: (entry) => void missing.add(entry),
    remove(entry) {
      if (!missing.delete(entry)) kinds.get(entry.kind)?.remove(entry)
    },
  }
}

/** It may have been retired meanwhile, or placed by another caller. */
function place(shelf: Shelf, entry: Entry, vector: Int8Array): void {
  if (!shelf.missing.delete(entry)) return
  const neighbours = shelf.kinds.get(entry.kind) ?? createNeighbours(vector.length)
  shelf.kinds.set(entry.kind, neighbours)
  neighbours.add(entry, vector)
}

function stillReading({ title }: Embedder, count: number): CroftError {
  const message = `${title} has yet to read up to ${plural(count, 'statement')} that you decided.`
  return new CroftError('timed_out', message, {
    remedy: 'It goes on in the background. Try again in a minute.',
  })
}
