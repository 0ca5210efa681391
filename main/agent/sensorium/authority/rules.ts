import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { newId } from '../../../base/ids.ts'
import { CroftError, type RuleDraft, senseLimits } from '../../../contract/index.ts'

type Person = Caller['person']

export interface Rule extends RuleDraft {
  id: string
  personId: string
  isDefault: boolean
  isChanged: boolean
  /** Its state was met when last known, so the next edge is its ending. */
  isMet: boolean
  actedAt: string | null
}

export interface Rules {
  of(person: Person): Rule[]
  set(person: Person, draft: RuleDraft, id: string | undefined): string
  remove(person: Person, id: string): void
  mark(rule: Rule, state: Partial<Pick<Rule, 'isMet' | 'actedAt'>>): void
  /** The conversation in which it wakes its agent. */
  conversationOf(rule: Rule): string | undefined
  setConversation(rule: Rule, conversationId: string): void
}

const usual = { askFirst: false, restMinutes: 10, isOn: true }
const everyones: Record<string, RuleDraft> = {
  away: {
    ...usual,
    when: { kind: 'is', field: 'attended', value: 0 },
    action: { kind: 'hold_questions' },
  },
}
const owners: Record<string, RuleDraft> = {
  'low-battery': {
    ...usual,
    when: { kind: 'below', field: 'charge', value: 0.2 },
    unless: { kind: 'is', field: 'charging', value: 1 },
    action: { kind: 'hold_work' },
  },
  'filling-disk': {
    ...usual,
    when: { kind: 'nears', field: 'disk' },
    action: { kind: 'notify' },
    restMinutes: 360,
  },
  'full-disk': {
    ...usual,
    when: { kind: 'above', field: 'disk', value: 0.97 },
    action: { kind: 'notify' },
    restMinutes: 60,
  },
  ...everyones,
}

interface Row {
  id: string
  rule: string | null
  isMet: number
  actedAt: string | null
}

export function createRules({ store, events }: Foundation): Rules {
  /** Every reading is held against every rule. */
  const cache = new Map<string, Rule[]>()

  function load({ id: personId, role }: Person): Rule[] {
    const defaults = role === 'owner' ? owners : everyones
    const sql = `SELECT id, rule, is_met AS isMet, acted_at AS actedAt FROM sense_rules
                 WHERE person_id = ? ORDER BY rowid`
    const rows = new Map(store.all<Row>(sql, personId).map((row) => [row.id, row]))

    return [...new Set([...Object.keys(defaults), ...rows.keys()])].flatMap((id) => {
      const { rule, isMet, actedAt = null } = rows.get(id) ?? {}
      const draft = rule ? (JSON.parse(rule) as RuleDraft) : defaults[id]
      const isDefault = Object.hasOwn(defaults, id)
      const isChanged = isDefault && !isDeepStrictEqual(draft, defaults[id])
      const state = { isDefault, isChanged, isMet: isMet === 1, actedAt }
      return draft ? { ...draft, id, personId, ...state } : []
    })
  }

  function of(person: Person): Rule[] {
    const rules = cache.get(person.id) ?? load(person)
    cache.set(person.id, rules)
    return rules
  }

  function change(personId: string, sql: string, ...parameters: (string | number | null)[]): void {
    cache.delete(personId)
    store.run(sql, personId, ...parameters)
    store.afterCommit(() => events.announce(personId, { type: 'senses.changed' }))
  }

  function require(person: Person, id: string): void {
    if (!of(person).some((rule) => rule.id === id))
      throw new CroftError('not_found', 'You have no rule with that id.')
  }

  return {
    of,

    set(person, draft, given) {
      if (given !== undefined) require(person, given)
      else if (of(person).length >= senseLimits.rules)
        throw new CroftError('too_large', `A person can have ${senseLimits.rules} rules.`)

      const id = given ?? newId()
      const sql = `INSERT INTO sense_rules (person_id, id, rule) VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET rule = excluded.rule, is_met = 0`
      change(person.id, sql, id, JSON.stringify(draft))
      return id
    },

    remove(person, id) {
      require(person, id)
      change(person.id, 'DELETE FROM sense_rules WHERE person_id = ? AND id = ?', id)
    },

    mark(rule, state) {
      const { personId, id, isMet, actedAt } = Object.assign(rule, state)
      const sql = `INSERT INTO sense_rules (person_id, id, is_met, acted_at) VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET is_met = excluded.is_met, acted_at = excluded.acted_at`
      change(personId, sql, id, Number(isMet), actedAt)
    },

    conversationOf({ personId, id }) {
      const sql = 'SELECT conversation_id AS id FROM sense_rules WHERE person_id = ? AND id = ?'
      return store.get<{ id: string | null }>(sql, personId, id)?.id ?? undefined
    },

    setConversation({ personId, id }, conversationId) {
      const sql = 'UPDATE sense_rules SET conversation_id = ? WHERE person_id = ? AND id = ?'
      store.run(sql, conversationId, personId, id)
    },
  }
}
