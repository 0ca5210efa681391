import type { CitedEntry, GovernedScope, Rule } from '../../contract/index.ts'

/** Never changed: a new revision of its note makes a new object. */
export interface Entry extends CitedEntry {
  scope: GovernedScope
  /** Why an idea was rejected, or a rule made. */
  reason?: string
  /** Set on every invariant. */
  rule?: Rule
  decidedAt?: string
  /** A household entry that guests are told, and bound by. */
  forGuests?: boolean
}

/** The entries in force in one scope. It stays one object while they come and go. */
export interface Canon {
  readonly entries: ReadonlySet<Entry>
  /** Rises with each change. */
  readonly version: number
}

export interface EntryIndex {
  add(entry: Entry): void
  remove(entry: Entry): void
}

/** Gives a canon's index, which it keeps and brings up to date by the differences alone. */
export function keptInStep<Index extends EntryIndex>(create: () => Index): (canon: Canon) => Index {
  const kept = new WeakMap<Canon, { index: Index; held: Set<Entry>; version: number }>()

  return (canon) => {
    const state = kept.get(canon) ?? { index: create(), held: new Set<Entry>(), version: NaN }
    kept.set(canon, state)
    const { index, held } = state
    if (state.version === canon.version) return index

    for (const entry of held) {
      if (canon.entries.has(entry)) continue
      index.remove(entry)
      held.delete(entry)
    }
    for (const entry of canon.entries) {
      if (held.has(entry)) continue
      index.add(entry)
      held.add(entry)
    }
    state.version = canon.version
    return index
  }
}

export function cited({ id, kind, text, note, revision }: Entry): CitedEntry {
  return { id, kind, text, note, revision }
}
