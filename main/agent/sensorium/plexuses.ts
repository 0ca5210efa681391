import type { Foundation } from '../../base/foundation.ts'
import { CroftError, type FieldName, senseFields } from '../../contract/index.ts'
import { createPlexus, type Plexus, type SavedBeliefs } from './plexus/index.ts'

/** A person's id, or null for the household. */
export type Scope = string | null

/** The household has one plexus, and each person whose presence is on has another. */
export interface Plexuses {
  /** The one in which a person finds that field. Undefined while their presence is off. */
  of(personId: string, field: FieldName): Plexus | undefined
  /** The same, for evidence that is about to be taken. */
  taking(personId: Scope, field: FieldName): Plexus
  hasPresence(personId: string): boolean
  /** Switching it off drops the beliefs. */
  setPresence(personId: string, isOn: boolean): void
  changeAll(change: (plexus: Plexus) => void): void
  /** Stores those that have changed. */
  save(): void
}

/** Frames may run this far ahead. Anything later was saved under a clock that was wrong. */
const aheadMs = 60_000

export function createPlexuses({ store, clock }: Foundation): Plexuses {
  const plexuses = new Map<Scope, Plexus>()
  const changed = new Set<Scope>()

  const sql = 'SELECT person_id AS scope, beliefs FROM sense_beliefs'
  for (const { scope, beliefs } of store.all<{ scope: Scope; beliefs: string }>(sql)) {
    const saved = Object.entries(JSON.parse(beliefs) as SavedBeliefs)
    const past = saved.filter(([, { belief }]) => belief.at <= clock.now().getTime() + aheadMs)
    const plexus = createPlexus(Object.fromEntries(past))
    plexus.interrupt()
    plexuses.set(scope, plexus)
  }

  return {
    of: (personId, field) => plexuses.get(scopeOf(personId, field)),
    hasPresence: (personId) => plexuses.has(personId),

    taking(personId, field) {
      const scope = scopeOf(personId, field)
      const plexus = plexuses.get(scope)
      if (!plexus) throw presenceIsOff(field)
      changed.add(scope)
      return plexus
    },

    setPresence(personId, isOn) {
      if (isOn) store.run("INSERT OR IGNORE INTO sense_beliefs VALUES (?, '{}')", personId)
      else store.run('DELETE FROM sense_beliefs WHERE person_id = ?', personId)
      store.afterCommit(() => {
        if (isOn) plexuses.set(personId, plexuses.get(personId) ?? createPlexus())
        else plexuses.delete(personId)
      })
    },

    changeAll(change) {
      for (const [scope, plexus] of plexuses) {
        change(plexus)
        changed.add(scope)
      }
    },

    save() {
      if (changed.size === 0) return
      store.unsyncedTransaction(() => {
        for (const scope of changed) {
          const beliefs = JSON.stringify(plexuses.get(scope)?.saved() ?? {})
          store.run('UPDATE sense_beliefs SET beliefs = ? WHERE person_id IS ?', beliefs, scope)
        }
      })
      changed.clear()
    },
  }
}

export function scopeOf(personId: Scope, field: FieldName): Scope {
  return senseFields[field].isPresence ? personId : null
}

function presenceIsOff(field: FieldName): CroftError {
  return new CroftError('forbidden', `"${field}" is presence data, and yours is switched off.`, {
    remedy: 'Switch it on under Sensorium, or with croft senses presence on.',
  })
}
