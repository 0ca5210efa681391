import { excerpt } from '../../base/text.ts'
import { importLimits, type ImportReport, type ImportSkip } from '../../contract/index.ts'

export type Outcome = Pick<
  ImportReport,
  'conversations' | 'notes' | 'updated' | 'skippedCount' | 'skipped' | 'skippedByReason' | 'error'
>

export interface Tally {
  counts: Pick<Outcome, 'conversations' | 'notes' | 'updated'>
  /** The reasons are a fixed few, so that the list is bounded and none crowds out another. */
  skip: (skip: ImportSkip) => void
  outcome(): Outcome
}

export function createTally(): Tally {
  const counts = { conversations: 0, notes: 0, updated: 0 }
  const reasons = new Map<string, { count: number; named: string[] }>()

  return {
    counts,
    skip({ what, why }) {
      const reason = reasons.get(why) ?? { count: 0, named: [] }
      reasons.set(why, reason)
      if (reason.count++ < importLimits.skipsNamedPerReason) reason.named.push(excerpt(what, 400))
    },

    outcome() {
      // The rare reasons come first, as they are the likeliest to need a look.
      const all = [...reasons].sort(([, one], [, other]) => one.count - other.count)
      return {
        ...counts,
        skippedCount: all.reduce((sum, [, { count }]) => sum + count, 0),
        skippedByReason: all.map(([why, { count }]) => ({ why, count })),
        skipped: all.flatMap(([why, { count, named }]) => {
          const rest = count - named.length
          const lines = rest > 0 ? [...named, `And ${rest.toLocaleString('en')} more`] : named
          return lines.map((what) => ({ what, why }))
        }),
      }
    },
  }
}
