import { createBreather } from '../../../base/slices.ts'
import type { Door, EntryRow } from '../../../records/vault/index.ts'
import type { Canon, Entry } from '../entries.ts'

interface Kept extends Canon {
  entries: Set<Entry>
  version: number
}

/** The entries in force, in memory, by whom they bind. */
export interface Canons {
  /** Takes in what was indexed since the last time. With no change it costs one small query. */
  catchUp(): Promise<void>
  /** Those of these that have any entries. */
  of(keys: string[]): Canon[]
  /** Whether any project of this person's has had an entry. */
  hasProjects(personId: string): boolean
}

export const canonKeys = {
  household: 'household',
  guests: 'household and guests',
  agent: (agentId: string): string => `agent ${agentId}`,
  project: (personId: string, name: string): string => `project ${personId} ${name}`,
}

export function canonKeyOf({ personId, agentId, entry }: EntryRow): string {
  if (agentId === null) return entry?.forGuests ? canonKeys.guests : canonKeys.household
  return entry?.scope.kind === 'project'
    ? canonKeys.project(personId, entry.scope.name)
    : canonKeys.agent(agentId)
}

const rowsAtOnce = 500

/** `onArrival` hears of each entry that comes into force after the first load. */
export function createCanons(
  index: Door['entries'],
  onArrival: (row: EntryRow, entry: Entry) => void,
): Canons {
  const canons = new Map<string, Kept>()
  const held = new Map<string, { entry: Entry; canon: Kept }>()
  const withProjects = new Set<string>()
  const seen = { changes: 0, removals: index.counts().removals, isLoaded: false }

  function drop(id: string): void {
    const old = held.get(id)
    if (!old) return
    old.canon.entries.delete(old.entry)
    old.canon.version++
    held.delete(id)
  }

  function take(row: EntryRow): void {
    const { id, entry } = row
    // A rebuilt index has the same entries, and whatever was worked out from them is still good.
    if (entry && held.get(id)?.entry.revision === entry.revision) return
    drop(id)
    if (entry?.status !== 'in_force') return

    const key = canonKeyOf(row)
    const canon = canons.get(key) ?? { entries: new Set(), version: 0 }
    canons.set(key, canon)
    canon.entries.add(entry)
    canon.version++
    held.set(id, { entry, canon })
    if (entry.scope.kind === 'project') withProjects.add(row.personId)
    if (seen.isLoaded) onArrival(row, entry)
  }

  /** Whole in itself, so several callers may take steps in turn. True while there is more. */
  function step(): boolean {
    const { changes, removals } = index.counts()
    if (removals !== seen.removals) {
      const present = new Set(index.ids())
      for (const id of held.keys()) if (!present.has(id)) drop(id)
      seen.removals = removals
    }
    if (changes === seen.changes) return false

    const rows = index.changedSince(seen.changes, rowsAtOnce)
    const last = rows[rowsAtOnce - 1]
    seen.changes = last?.change ?? changes
    rows.forEach(take)
    return last !== undefined
  }

  return {
    async catchUp() {
      const breathe = createBreather()
      while (step()) await breathe()
      seen.isLoaded = true
    },
    of: (keys) =>
      keys.flatMap((key) => canons.get(key) ?? []).filter(({ entries }) => entries.size > 0),
    hasProjects: (personId) => withProjects.has(personId),
  }
}
