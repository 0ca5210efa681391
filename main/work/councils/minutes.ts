import type { Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import { sum } from '../../base/sums.ts'
import { excerpt } from '../../base/text.ts'
import { pageOf, readCursor } from '../../base/pages.ts'
import {
  type Contribution,
  type Council,
  type CouncilRound,
  type CouncilState,
  type CouncilSummary,
  CroftError,
  type Failure,
  type Output,
  type Parsed,
  type ReviewSubject,
} from '../../contract/index.ts'
import type { Conditions, Member } from './members.ts'
import { positionsIn } from './positions.ts'

export type StoredCouncil = Omit<Council, 'members'> & { personId: string; members: Member[] }

export interface NewCouncil extends Conditions {
  title: string
  question: string
  members: Member[]
  subject?: ReviewSubject
  aboutNote?: string
  aboutPersonId?: string
}

export type Said = Partial<Pick<Contribution, 'text' | 'error' | 'warnings' | 'model'>>

export interface Spent {
  knownCost: number
  isCostKnown: boolean
}

/** The stored record of councils. Every change tells the council's person. */
export interface Minutes {
  /** Undefined once it is deleted. */
  byId(id: string): StoredCouncil | undefined
  find(caller: Caller, id: string): StoredCouncil
  list(caller: Caller, page: Parsed<'councils.list'>): Output<'councils.list'>
  create(caller: Caller, council: NewCouncil): string
  /** With an answer and a criticism to come from each member. */
  beginRound(council: StoredCouncil, followUp: string | undefined): void
  /** The next member is asked only if this one fails. */
  addSynthesis(council: StoredCouncil, member: string): void
  mark(
    id: string,
    contribution: number,
    state: Contribution['state'],
    said?: Said,
    spent?: Spent,
  ): void
  /** Ends the running round, and whatever it had not come to. */
  endRound(id: string, state: CouncilState, error?: Failure): void
  pick(council: StoredCouncil, contribution: number | null): void
  setCap(id: string, cap: number): void
  keepLocal(id: string): void
  remove(id: string): void
  running(): string[]
}

type CouncilRow = CouncilSummary &
  Record<'personId' | 'question' | 'members', string> &
  Record<'localOnly' | 'allowUnpriced', number> & { subject: string | null; cap: number | null }

type RoundRow = Pick<CouncilRound, 'number' | 'state'> &
  Record<'followUp' | 'error', string | null> & { picked: number | null }

type ContributionRow = Pick<Contribution, 'id' | 'stage' | 'member' | 'state'> &
  Record<'round' | 'knownCost' | 'isCostKnown', number> & { said: string }

const summary = `
  id, iif(subject IS NULL, 'question', 'review') AS kind, title, created_at AS at,
  (SELECT state FROM council_rounds WHERE council_id = id ORDER BY number DESC LIMIT 1) AS state`

function toContribution(row: ContributionRow): Contribution {
  const { id, stage, member, state } = row
  const cost = row.isCostKnown ? row.knownCost : null
  return { id, stage, member, state, cost, warnings: [], ...(JSON.parse(row.said) as Said) }
}

function toRound(row: RoundRow, all: ContributionRow[], isReview: boolean): CouncilRound {
  const contributions = all.filter(({ round }) => round === row.number).map(toContribution)
  return {
    ...row,
    followUp: row.followUp ?? undefined,
    picked: row.picked ?? undefined,
    error: row.error === null ? undefined : (JSON.parse(row.error) as Failure),
    contributions,
    positions: positionsIn(contributions, isReview),
  }
}

function readCouncil({ store }: Foundation, id: string): StoredCouncil | undefined {
  const row = store.get<CouncilRow>(
    `SELECT ${summary}, person_id AS personId, question, subject, members, local_only AS localOnly,
            cap, allow_unpriced AS allowUnpriced
     FROM councils WHERE id = ?`,
    id,
  )
  if (!row) return undefined

  const rounds = store.all<RoundRow>(
    `SELECT number, follow_up AS followUp, state, error, picked FROM council_rounds
     WHERE council_id = ? ORDER BY number`,
    id,
  )
  const all = store.all<ContributionRow>(
    `SELECT id, round, stage, member, state, said, known_cost AS knownCost, is_cost_known AS isCostKnown
     FROM council_contributions WHERE council_id = ? ORDER BY id`,
    id,
  )
  const knownCost = sum(all, (each) => each.knownCost)
  return {
    ...row,
    subject: row.subject === null ? undefined : (JSON.parse(row.subject) as ReviewSubject),
    members: JSON.parse(row.members) as Member[],
    localOnly: row.localOnly === 1,
    allowUnpriced: row.allowUnpriced === 1,
    knownCost,
    cost: all.every(({ isCostKnown }) => isCostKnown) ? knownCost : null,
    rounds: rounds.map((round) => toRound(round, all, row.kind === 'review')),
  }
}

export function createMinutes(foundation: Foundation): Minutes {
  const { store, events, clock } = foundation
  const addContribution =
    'INSERT INTO council_contributions (council_id, round, stage, member) VALUES (?, ?, ?, ?)'

  /** A council may be deleted, or erased with its note, while it sits. Nothing is then written. */
  function change(id: string, work: () => unknown): void {
    store.transaction(() => {
      const sql = 'SELECT person_id AS personId FROM councils WHERE id = ?'
      const council = store.get<{ personId: string }>(sql, id)
      if (!council) return
      work()
      events.record(council.personId, { type: 'councils.changed' })
    })
  }

  return {
    byId: (id) => readCouncil(foundation, id),

    find({ person }, id) {
      const council = readCouncil(foundation, id)
      if (council?.personId === person.id) return council
      throw new CroftError('not_found', `There is no council "${excerpt(id, 40)}".`)
    },

    list({ person }, { about = null, limit, cursor }) {
      const found = store.all<CouncilSummary & { place: number }>(
        `SELECT ${summary}, rowid AS place FROM councils
         WHERE person_id = :person AND (:before IS NULL OR rowid < :before)
           AND (:about IS NULL OR subject ->> 'id' = :about)
         ORDER BY rowid DESC LIMIT :limit`,
        { person: person.id, about, before: Number(readCursor(cursor)) || null, limit: limit + 1 },
      )
      const { rows, next } = pageOf(found, limit, ({ place }) => place)
      return { councils: rows.map(({ place: _place, ...row }) => row), next }
    },

    create({ person }, { subject, aboutNote = null, aboutPersonId = null, ...council }) {
      const id = newId()
      store.run(
        `INSERT INTO councils VALUES (:id, :personId, :aboutPersonId, :aboutNote, :title, :question,
                                      :subject, :members, :localOnly, :cap, :allowUnpriced, :at)`,
        {
          ...council,
          id,
          personId: person.id,
          aboutPersonId,
          aboutNote,
          subject: subject ? JSON.stringify(subject) : null,
          members: JSON.stringify(council.members),
          localOnly: Number(council.localOnly),
          allowUnpriced: Number(council.allowUnpriced),
          at: clock.now().toISOString(),
        },
      )
      return id
    },

    beginRound: ({ id, members, rounds }, followUp) =>
      change(id, () => {
        const number = rounds.length + 1
        const sql = "INSERT INTO council_rounds VALUES (?, ?, ?, 'running', NULL, NULL)"
        store.run(sql, id, number, followUp ?? null)
        for (const stage of ['answer', 'criticism'])
          for (const { name } of members) store.run(addContribution, id, number, stage, name)
      }),

    addSynthesis: ({ id, rounds }, member) =>
      change(id, () => store.run(addContribution, id, rounds.length, 'synthesis', member)),

    mark: (id, contribution, state, said = {}, spent = { knownCost: 0, isCostKnown: true }) =>
      change(id, () =>
        store.run(
          `UPDATE council_contributions
           SET state = :state, said = :said, known_cost = :knownCost, is_cost_known = :isCostKnown
           WHERE id = :contribution`,
          {
            contribution,
            state,
            said: JSON.stringify(said),
            knownCost: spent.knownCost,
            isCostKnown: Number(spent.isCostKnown),
          },
        ),
      ),

    endRound: (id, state, error) =>
      change(id, () => {
        // Only a crash leaves one running, and then nobody knows what its request cost.
        store.run(
          `UPDATE council_contributions
           SET is_cost_known = state = 'pending', state = iif(state = 'pending', 'skipped', 'stopped')
           WHERE council_id = ? AND state IN ('pending', 'running')`,
          id,
        )
        store.run(
          "UPDATE council_rounds SET state = ?, error = ? WHERE council_id = ? AND state = 'running'",
          state,
          error ? JSON.stringify(error) : null,
          id,
        )
      }),

    pick: ({ id, rounds }, contribution) =>
      change(id, () => {
        const sql = 'UPDATE council_rounds SET picked = ? WHERE council_id = ? AND number = ?'
        store.run(sql, contribution, id, rounds.length)
      }),

    setCap: (id, cap) =>
      change(id, () => store.run('UPDATE councils SET cap = ? WHERE id = ?', cap, id)),
    keepLocal: (id) =>
      change(id, () => store.run('UPDATE councils SET local_only = 1 WHERE id = ?', id)),
    remove: (id) => change(id, () => store.run('DELETE FROM councils WHERE id = ?', id)),

    running: () =>
      store
        .all<{ id: string }>("SELECT council_id AS id FROM council_rounds WHERE state = 'running'")
        .map(({ id }) => id),
  }
}
