import type { Caller, Handlers } from '../../../base/caller.ts'
import type { Lifecycle } from '../../../base/lifecycle.ts'
import { plural } from '../../../base/text.ts'
import type { AuditEntry, Checkup, Output } from '../../../contract/index.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { appendEntry } from './appending.ts'
import { entryColumns, type EntryRow, type NewEntry } from './entries.ts'
import { driftChart, driftOf, entriesAbout, listEntries, readEntry, stepsOf } from './reading.ts'
import { verifyChain } from './verifying.ts'

type Sequel = Pick<NewEntry, 'type' | 'drift' | 'facts' | 'words'>

export interface AuditLog {
  /** Call it within a transaction. Gives the entry's id. */
  append(entry: NewEntry): string
  /** Adds an entry about an earlier one, unless that went with its person. */
  follow(id: string, sequel: Sequel): void
  read(caller: Caller, id: string): AuditEntry
  driftOf(conversationId: string): number
  driftChart(conversationId: string): Output<'gate.drift'>
  stepsOf(conversationId: string): ReturnType<typeof stepsOf>
  handlers: Handlers<`audit.${string}`>
  lifecycle: Lifecycle
}

export function createAuditLog(needs: IntegrityNeeds): AuditLog {
  const { store, events, agents } = needs

  function append(entry: NewEntry): string {
    const head = appendEntry(needs, entry)
    const event = { type: 'audit.changed' } as const
    store.afterCommit(() => events.announce(entry.personId, event))
    return String(head.number)
  }

  function follow(id: string, sequel: Sequel): void {
    const sql = `SELECT number, ${entryColumns} FROM audit_entries WHERE number = ?`
    const first = store.get<EntryRow>(sql, Number(id))
    if (!first) return

    const place = {
      personId: first.personId,
      agentId: first.agentId ?? undefined,
      conversationId: first.conversationId ?? undefined,
    }
    store.transaction(() => append({ ...sequel, ...place, about: first.number }))
  }

  async function check(): Promise<Checkup[]> {
    const { entries, broken } = await verifyChain(store)
    const subject = 'Audit log'
    if (!broken)
      return [{ subject, status: 'ok', detail: `${plural(entries, 'link')}, all whole.` }]
    const detail = `Entry ${broken.id} is the first that is broken. ${broken.reason}`
    return [{ subject, status: 'failed', detail, remedy: 'Restore a backup.' }]
  }

  return {
    append,
    follow,
    read: (caller, id) => readEntry(store, caller, id),
    driftOf: (conversationId) => driftOf(store, conversationId),
    driftChart: (conversationId) => driftChart(store, conversationId),
    stepsOf: (conversationId) => stepsOf(store, conversationId),
    lifecycle: { check, close: () => Promise.resolve() },

    handlers: {
      'audit.list'(input, caller) {
        const narrowed = input.agent === undefined ? caller : agents.narrow(caller, input.agent)
        return listEntries(store, narrowed, input)
      },
      'audit.read': ({ id }, caller) => ({
        entry: readEntry(store, caller, id),
        later: entriesAbout(store, id),
      }),
      async 'audit.verify'(_input, { person }) {
        const { broken } = await verifyChain(store)
        const sql = 'SELECT count(*) AS entries FROM audit_entries WHERE person_id = ?'
        return { ...store.one<{ entries: number }>(sql, person.id), broken }
      },
    },
  }
}
