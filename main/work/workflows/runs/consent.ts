import { sha256 } from '../../../base/ids.ts'
import { inPlainSight, withLineEnds } from '../../../base/text.ts'
import { isAdult } from '../../../contract/index.ts'
import type { WorkflowNeeds } from '../needs.ts'
import type { Consent, ConsentItem } from './runs.ts'

export type Allowed = Pick<ConsentItem, 'key' | 'agentId'>

export interface Consents extends Consent {
  grant(personId: string, items: Allowed[]): void
}

const prefix = 'consent:'

export const allowedBy = (items: ConsentItem[]): Allowed[] =>
  items.map(({ key, agentId }) => ({ key, agentId }))

const hashOf = (items: { key: string }[]): string =>
  sha256(JSON.stringify(items.map(({ key }) => key).sort()))

/** All of the text, each part under its title. */
export const inFull = (items: Pick<ConsentItem, 'title' | 'text'>[]): string =>
  inPlainSight(
    withLineEnds(
      items.map(({ title, text }) => `# ${title}\n${text.trimEnd()}`).join('\n\n'),
      '\n',
    ),
  )

export function createConsents(needs: WorkflowNeeds): Consents {
  const { store, clock, inbox, people, agents, callerOf } = needs
  const listeners: Parameters<Consent['onAllowed']>[0][] = []

  function isAllowed(personId: string, { key, agentId, isAlwaysAsked }: ConsentItem): boolean {
    const sql = 'SELECT 1 FROM consents WHERE person_id = ? AND agent_id = ? AND key = ?'
    if (store.get(sql, personId, agentId, key)) return true
    if (isAlwaysAsked) return false
    // These settings are already narrowed by a child's or a guest's rules.
    return agents.settingsOf(callerOf(personId, agentId)).approvals === 'workspace'
  }

  function grant(personId: string, items: Allowed[]): void {
    const sql = 'INSERT OR IGNORE INTO consents VALUES (?, ?, ?, ?)'
    const at = clock.now().toISOString()
    store.transaction(() => {
      for (const { key, agentId } of items) store.run(sql, personId, agentId, key, at)
      if (items.length > 0) for (const listener of listeners) listener(personId)
    })
  }

  inbox.handle<{ personId: string; items: Allowed[] }>(
    'approval',
    {
      apply({ payload, answer }) {
        if (answer === 'allow') grant(payload.personId, payload.items)
        return Promise.resolve()
      },
    },
    prefix,
  )

  return {
    grant,
    onAllowed: (listener) => void listeners.push(listener),
    missing: (personId, items) => items.filter((item) => !isAllowed(personId, item)),

    ask(personId, items) {
      const [first] = items
      if (!first) throw new Error('there is nothing to ask about')

      const agent = callerOf(personId, first.agentId).agent.name
      const more = items.length > 1 ? `, and ${items.length - 1} more` : ''
      const text = inFull(items)
      return inbox.ask({
        kind: 'approval',
        personId,
        needsAdult: !isAdult(people.callerOf(personId).person.role),
        subject: `${prefix}${personId}:${hashOf(items)}`,
        revision: sha256(text),
        payload: { personId, items: allowedBy(items) },
        card: {
          title: `${agent} wants to run ${first.title}${more}`,
          reason: 'An agent wrote this. A yes lets exactly this text run from now on.',
          answers: ['allow', 'deny'],
          agent,
          command: text,
          input: items.map(({ title }) => title),
        },
      })
    },
  }
}
