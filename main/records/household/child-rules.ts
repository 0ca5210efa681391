import type { Foundation } from '../../base/foundation.ts'
import {
  type Agent,
  type CroftError,
  isAdult,
  type Role,
  type Rules,
  toolToggles,
} from '../../contract/index.ts'
import { closedBy } from './hours.ts'
import type { People } from './people.ts'

export type StoredRules = Omit<Rules, 'adultsRead'> & { readableSince: string | null }

export interface ChildRules {
  /** Undefined for an adult. It is read afresh each time, so a change acts at once. */
  of(personId: string): StoredRules | undefined
  save(personId: string, rules: StoredRules): void
  /** An agent's settings as they really hold for this person. Every guard sees only these. */
  restrict(personId: string, agent: Agent): Agent
  allowsModel(personId: string, providerId: string): boolean
  /** Set while it is outside this person's hours. */
  closed(personId: string): CroftError | undefined
  /** Tells the person's windows, and those of the adults. */
  announce(personId: string): void
}

const toolsWhere = (isOn: (tool: keyof Agent['tools']) => boolean) =>
  Object.fromEntries(toolToggles.map((tool) => [tool, isOn(tool)])) as Agent['tools']

const defaultRules: StoredRules = {
  providerIds: null,
  tools: toolsWhere((tool) => tool !== 'Bash' && tool !== 'WebFetch'),
  terminal: false,
  network: false,
  unasked: false,
  hours: null,
  dailyTokens: null,
  dailyCost: null,
  readableSince: null,
}

export function createChildRules(needs: Foundation & { people: People }): ChildRules {
  const { store, events, clock, people } = needs

  function of(personId: string): StoredRules | undefined {
    const row = store.one<{ role: Role; rules: string | null; readableSince: string | null }>(
      `SELECT role, rules, readable_since AS readableSince
       FROM people LEFT JOIN child_rules ON person_id = id WHERE id = ?`,
      personId,
    )
    if (isAdult(row.role)) return undefined

    const stored = JSON.parse(row.rules ?? '{}') as Partial<StoredRules>
    return { ...defaultRules, ...stored, readableSince: row.readableSince }
  }

  function announce(personId: string): void {
    store.transaction(() => {
      for (const { id, role } of people.all())
        if (id === personId || isAdult(role)) events.record(id, { type: 'children.changed' })
    })
  }

  return {
    of,
    announce,

    save(personId, { readableSince, ...rules }) {
      store.transaction(() => {
        const sql = 'INSERT OR REPLACE INTO child_rules VALUES (?, ?, ?)'
        store.run(sql, personId, JSON.stringify(rules), readableSince)
        announce(personId)
      })
    },

    restrict(personId, agent) {
      const rules = of(personId)
      if (!rules) return agent

      const allowed = { ...rules.tools, WebFetch: rules.tools.WebFetch && rules.network }
      return {
        ...agent,
        tools: toolsWhere((tool) => agent.tools[tool] && allowed[tool]),
        approvals: rules.unasked ? agent.approvals : 'ask',
        network: agent.network && rules.network,
        privateHosts: [],
      }
    },

    allowsModel: (personId, providerId) => of(personId)?.providerIds?.includes(providerId) ?? true,
    closed: (personId) => closedBy(of(personId)?.hours ?? null, clock.now()),
  }
}
