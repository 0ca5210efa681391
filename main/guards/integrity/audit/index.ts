import type { Caller, Handlers } from '../../../base/caller.ts'
import { toCroftError } from '../../../base/failures.ts'
import type { Lifecycle } from '../../../base/lifecycle.ts'
import { plural } from '../../../base/text.ts'
import type { AuditEntry, Checkup, Output } from '../../../contract/index.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { appendEntry } from './appending.ts'
import { entryColumns, type EntryRow, type NewEntry } from './entries.ts'
import {
  driftChart,
  driftOf,
  entriesAbout,
  fingerprintsOf,
  listEntries,
  readEntry,
  stepsOf,
  wasJustRegrounded,
} from './reading.ts'
import { verifyChain } from './verifying.ts'
import { createWitness } from './witness.ts'

export { eraseAuditWords } from './erasing.ts'

type Sequel = Pick<NewEntry, 'type' | 'drift' | 'facts' | 'words'>

export interface AuditLog {
  /** Call it within a transaction. Gives the entry's id. */
  append(entry: NewEntry): string
  /** Adds an entry about an earlier one, unless that went with its person. */
  follow(id: string, sequel: Sequel): void
  read(caller: Caller, id: string): AuditEntry
  fingerprintsOf(id: string): string[]
  driftOf(conversationId: string): number
  wasJustRegrounded(conversationId: string | undefined): boolean
  driftChart(conversationId: string): Output<'gate.drift'>
  stepsOf(conversationId: string): ReturnType<typeof stepsOf>
  handlers: Handlers<`audit.${string}`>
  lifecycle: Lifecycle
}

export function createAuditLog(needs: IntegrityNeeds): AuditLog {
  const { store, events, agents, home } = needs
  const witness = createWitness(needs)
  const verify = async () => verifyChain(store, await witness.read())

  function append(entry: NewEntry): string {
    const head = appendEntry(needs, entry)
    const event = { type: 'audit.changed' } as const
    store.afterCommit(() => events.announce(entry.personId, event))
    witness.catchUp()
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

  async function checkup(): Promise<Omit<Checkup, 'subject'>> {
    try {
      const { entries, broken } = await verify()
      if (!broken)
        return { status: 'ok', detail: `Its chain of ${plural(entries, 'link')} is whole.` }
      return {
        status: 'failed',
        detail: `Entry ${broken.id} is the first that is broken. ${broken.reason}`,
        remedy: `Restore a backup from before that. If you put back an older database yourself, delete ${home.auditHead}.`,
      }
    } catch (error) {
      const { message, remedy } = toCroftError(error)
      return { status: 'failed', detail: message, remedy }
    }
  }

  return {
    append,
    follow,
    read: (caller, id) => readEntry(store, caller, id),
    fingerprintsOf: (id) => fingerprintsOf(store, id),
    driftOf: (conversationId) => driftOf(store, conversationId),
    wasJustRegrounded: (conversationId) => wasJustRegrounded(store, conversationId),
    driftChart: (conversationId) => driftChart(store, conversationId),
    stepsOf: (conversationId) => stepsOf(store, conversationId),
    lifecycle: {
      check: async () => [{ subject: 'Audit log', ...(await checkup()) }],
      close: () => witness.close(),
    },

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
        const { broken } = await verify()
        const sql = 'SELECT count(*) AS entries FROM audit_entries WHERE person_id = ?'
        return { ...store.one<{ entries: number }>(sql, person.id), broken }
      },
    },
  }
}
