import type { AgentCaller, Caller } from '../../../base/caller.ts'
import type { Lifecycle } from '../../../base/lifecycle.ts'
import { type GovernedEntry, isAdult, type Output, type Parsed } from '../../../contract/index.ts'
import type { EntryRow } from '../../../records/vault/index.ts'
import type { Canon, Entry } from '../entries.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { canonKeyOf, canonKeys, createCanons } from './canons.ts'
import { type Changes, createChanges } from './changes.ts'
import { checkEntries, listEntries } from './listing.ts'
import { createGovernedMethods, type GovernedHandlers } from './methods.ts'
import { findEntry } from './places.ts'
import { createProposals, type Propose } from './proposals.ts'

export type { NewEntry } from './changes.ts'
export { entriesOf, type RenderedEntries, renderEntries } from './prompt-text.ts'
export type { Wish } from './proposals.ts'

/** An entry that has come into force by any route: a method, a proposal, a hand edit, a sync. */
export interface Arrival {
  entry: Entry
  /** Whose it is. For the household's, the adult who decided it, or else the owner. */
  person: Caller
  /** Its own canon and those that bind beside it, with nothing of another person's. */
  canons(): Canon[]
}

export interface Governed extends Changes {
  /** All that binds this agent now: the household's, its projects', its own. No canon is empty. */
  inForce(caller: AgentCaller): Promise<Canon[]>
  /** An entry that the caller may see, whether or not it is in force. */
  find(caller: Caller, id: string): GovernedEntry | undefined
  /** A person's own and the household's. */
  list(person: Caller, query: Parsed<'governed.list'>): Output<'governed.list'>
  propose: Propose
  /** The listener must be quick, and put off any real work. Its failure is logged. */
  onArrival(listener: (arrival: Arrival) => void): void
  /** As a listener would hear of that entry now. Undefined unless it is in force. */
  arrivalOf(id: string): Promise<Arrival | undefined>
  handlers: GovernedHandlers
  lifecycle: Lifecycle
}

export function createGoverned(needs: IntegrityNeeds): Governed {
  const { door, people, log } = needs
  const listeners: ((arrival: Arrival) => void)[] = []
  const canons = createCanons(door.entries, announce)
  const changes = createChanges(needs, canons)
  const propose = createProposals(needs, changes)
  let isClosed = false

  function keysBinding(caller: AgentCaller): string[] {
    const { person, agent } = caller
    const projects = canons.hasProjects(person.id) ? needs.projectsOf(caller) : []
    return [
      // A finding quotes its entry, so what binds a guest is told to them.
      ...(person.role === 'guest' ? [] : [canonKeys.household]),
      canonKeys.guests,
      ...projects.map(({ name }) => canonKeys.project(person.id, name)),
      canonKeys.agent(agent.id),
    ]
  }

  function arrivalOf(row: EntryRow, entry: Entry): Arrival {
    const { personId, agentId } = row
    const decider = agentId === null ? people.named(row.entry?.decidedBy ?? '') : undefined
    const keys = () =>
      agentId !== null && entry.scope.kind === 'agent'
        ? keysBinding(people.agentCaller(personId, agentId))
        : [...new Set([canonKeys.household, canonKeys.guests, canonKeyOf(row)])]
    const person = decider && isAdult(decider.person.role) ? decider : people.callerOf(personId)
    return { entry, person, canons: () => canons.of(keys()) }
  }

  function announce(row: EntryRow, entry: Entry): void {
    for (const listener of listeners) {
      try {
        listener(arrivalOf(row, entry))
      } catch (error) {
        log.failure('announcing a governed entry', error)
      }
    }
  }

  let isDue = false
  function catchUpSoon(): void {
    if (isDue) return
    isDue = true
    setImmediate(() => {
      isDue = false
      if (isClosed) return
      canons.catchUp().catch((error: unknown) => log.failure('loading governed entries', error))
    })
  }
  door.entries.onPut(catchUpSoon)

  return {
    ...changes,
    propose,
    handlers: createGovernedMethods(needs, changes, propose),
    find: (caller, id) => findEntry(needs, caller, id)?.entry,
    list: (person, query) => listEntries(needs, person, query),
    onArrival: (listener) => void listeners.push(listener),

    async arrivalOf(id) {
      await canons.catchUp()
      const row = door.entries.find(id)
      return row?.entry?.status === 'in_force' ? arrivalOf(row, row.entry) : undefined
    },

    // From the index alone, so a vault whose folder has gone missing still binds.
    async inForce(caller) {
      await canons.catchUp()
      return canons.of(keysBinding(caller))
    },

    lifecycle: {
      startUpkeep: catchUpSoon,
      check: () => Promise.resolve(checkEntries(needs)),
      close() {
        isClosed = true
        return Promise.resolve()
      },
    },
  }
}
