import type { Reader } from '../../../base/store/index.ts'

/** One row of a vault's history. */
export interface Step {
  number: number
  path: string
  revision: string | null
  movedFrom: string | null
  commit: string
  at: string
}

export const selectSteps = `
  SELECT id AS number, path, revision, moved_from AS movedFrom, commit_id AS "commit", at
  FROM note_history WHERE vault_id = ?`

/**
 * A note's history, newest first, followed across moves both ways. Unlike the history that people
 * are shown, it leaves out another note that once had the same path and was moved elsewhere.
 */
export function lineageOf(store: Reader, vaultId: number, path: string): Step[] {
  const stepsAt = (place: string, before = Number.MAX_SAFE_INTEGER) =>
    store.all<Step>(
      `${selectSteps} AND path = ? AND id < ? ORDER BY id DESC`,
      vaultId,
      place,
      before,
    )

  const arrivalAfter = ({ revision, commit, path: from }: Step) =>
    revision === null
      ? store.get<Step>(
          `${selectSteps} AND commit_id = ? AND moved_from = ?`,
          vaultId,
          commit,
          from,
        )
      : undefined

  function lastStepFrom(start: Step): Step {
    let last = start
    for (const step of stepsAt(start.path).reverse()) {
      if (step.number < start.number) continue
      const arrival = arrivalAfter(step)
      if (arrival) return lastStepFrom(arrival)
      last = step
    }
    return last
  }

  const [newest] = stepsAt(path)
  const found = new Map<number, Step>()
  const ends = newest ? [lastStepFrom(newest)] : []
  for (const end of ends) {
    for (const step of stepsAt(end.path, end.number + 1)) {
      if (found.has(step.number) || (step.number !== end.number && arrivalAfter(step))) break
      found.set(step.number, step)
      if (step.movedFrom !== null)
        ends.push(...stepsAt(step.movedFrom).filter(({ commit }) => commit === step.commit))
    }
  }

  // The two rows of a move come in either order, and the note is where it arrived.
  const rank = ({ number, movedFrom }: Step) => number + (movedFrom === null ? 0 : 1.5)
  return [...found.values()].sort((one, other) => rank(other) - rank(one))
}
