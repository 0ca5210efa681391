import type { Caller, Handlers } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError, type Visit } from '../../contract/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import { type Eraser, markLeaving } from './erasure/index.ts'

export interface Visits {
  handlers: Handlers<`visits.${string}` | 'people.visit' | 'people.keepVisit'>
  /** Unless it is kept. */
  end(guest: Caller): Promise<void>
  /** Ends the visits that are not kept, and tells if there were any. The eraser does the rest. */
  endAll(which: 'open' | 'lapsed'): boolean
}

interface VisitRow {
  personId: string
  name: string
  beganAt: string
  lapsesAt: string | null
  keptAt: string | null
  keptBy: string | null
}

const selectVisits = `
  SELECT person_id AS personId, guest.name, began_at AS beganAt, lapses_at AS lapsesAt,
         kept_at AS keptAt, keeper.name AS keptBy
  FROM visits JOIN people AS guest ON guest.id = person_id
              LEFT JOIN people AS keeper ON keeper.id = kept_by
  WHERE NOT guest.leaving`

export function createVisits(needs: HouseholdNeeds, eraser: Eraser): Visits {
  const { store, events, clock, people, passcodes } = needs

  const all = () => store.all<VisitRow>(`${selectVisits} ORDER BY guest.rowid`)
  const visitOf = ({ person }: Caller) => all().find(({ personId }) => personId === person.id)

  /**
   * The guest becomes a new person with the same name, face, passcode and rules, and the old one is
   * erased like anyone else. So whoever signs in meanwhile sees nothing old, and loses nothing new.
   */
  function renew({ personId, beganAt }: VisitRow): void {
    const id = newId()

    store.transaction(() => {
      const { place, handle } = store.one<{ place: number; handle: string | null }>(
        'SELECT rowid AS place, handle FROM people WHERE id = ?',
        personId,
      )
      const stepAside = `UPDATE people SET rowid = (SELECT max(rowid) + 1 FROM people), handle = id,
                           created_at = ? WHERE id = ?`
      store.run(stepAside, beganAt, personId)

      const kept = 'name, role, avatar, passcode, wrong_tries, last_try_at, lock_minutes'
      store.run(
        `INSERT INTO people (rowid, id, handle, created_at, ${kept})
         SELECT :place, :id, :handle, :now, ${kept} FROM people WHERE id = :personId`,
        { place, id, handle, now: clock.now().toISOString(), personId },
      )
      store.run(
        `INSERT INTO child_rules SELECT ?, rules, readable_since FROM child_rules WHERE person_id = ?`,
        id,
        personId,
      )
      markLeaving(needs, personId)
    })
  }

  async function erase(visit: VisitRow | undefined): Promise<void> {
    if (!visit) return
    renew(visit)
    await eraser.erase(visit.personId)
  }

  function guestNamed(name: string): Caller {
    const named = people.named(name)
    if (named?.person.role === 'guest') return named
    throw new CroftError('not_found', `No guest here is called "${excerpt(name, 60)}".`)
  }

  function requireVisit(guest: Caller): VisitRow {
    const visit = visitOf(guest)
    if (visit) return visit
    throw new CroftError('not_found', `${guest.person.name} has no visit to keep.`, {
      remedy: 'A visit begins when a guest signs in.',
    })
  }

  function setKeeper(guest: Caller, keeper: Caller | null): Visit {
    return store.transaction(() => {
      const sql = 'UPDATE visits SET kept_at = ?, kept_by = ? WHERE person_id = ?'
      store.run(
        sql,
        keeper && clock.now().toISOString(),
        keeper?.person.id ?? null,
        guest.person.id,
      )
      events.record(guest.person.id, { type: 'people.changed' })
      events.record(null, { type: 'visits.changed' })
      return describe(requireVisit(guest))
    })
  }

  return {
    async end(guest) {
      const visit = visitOf(guest)
      if (visit?.keptAt === null) await erase(visit)
    },

    endAll(which) {
      const now = clock.now().toISOString()
      const isOver = ({ lapsesAt }: VisitRow) =>
        which === 'open' || (lapsesAt !== null && lapsesAt <= now)
      const over = all().filter((visit) => visit.keptAt === null && isOver(visit))
      over.forEach(renew)
      return over.length > 0
    },

    handlers: {
      'people.visit'(_input, caller) {
        const visit = visitOf(caller)
        return { visit: visit ? describe(visit) : null }
      },

      async 'people.keepVisit'({ adult }, caller) {
        requireVisit(caller)
        return setKeeper(caller, adult && (await passcodes.vouch(adult)))
      },

      'visits.list': () => ({ visits: all().map(describe) }),

      'visits.keep': ({ name }, caller) => setKeeper(guestNamed(name), caller),

      async 'visits.erase'({ name }) {
        await erase(visitOf(guestNamed(name)))
        return {}
      },
    },
  }
}

function describe({ name, beganAt, keptAt, keptBy }: VisitRow): Visit {
  return { name, beganAt, kept: keptAt === null ? null : { at: keptAt, by: keptBy } }
}
