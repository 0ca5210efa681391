import type { Caller, Handlers } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { createQueue } from '../../base/queue.ts'
import { excerpt, foldCase } from '../../base/text.ts'
import { CroftError, type Parsed, sharedVault } from '../../contract/index.ts'
import { findPreset } from '../../records/household/index.ts'
import { householdNotes, noteId, parseNoteId, slugOf } from '../../records/vault/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import { writeNewNote } from './new-note.ts'

// A household agent is a name and one common note. Each person talks to an ordinary agent of their
// own that is linked to it, so nothing that one of them says has a way into another's prompt.

interface HouseholdAgents {
  handlers: Handlers<`householdAgents.${string}`>
  welcome: (person: Caller) => Promise<void>
}

interface CommonRow {
  id: string
  name: string
  preset: string
  notePath: string
  forGuests: number
}

/** Each one costs a vault for every person. */
const mostHouseholdAgents = 20

export function createHouseholdAgents(needs: HouseholdNeeds): HouseholdAgents {
  const { store, events, log, people, agents, door } = needs
  // One thing at a time, so that nobody is joined to an agent while it is being retired.
  const changes = createQueue()

  const all = () =>
    store.all<CommonRow>(
      `SELECT id, name, preset, note_path AS notePath, for_guests AS forGuests
       FROM household_agents ORDER BY rowid`,
    )
  const named = (name: string) => all().find((row) => foldCase(row.name) === foldCase(name.trim()))

  function find(name: string): CommonRow {
    const row = named(name)
    if (row) return row
    throw new CroftError('not_found', `The household has no agent named "${excerpt(name, 80)}".`)
  }

  /** One person's full disk or broken key must not keep them, or anyone, from signing in. */
  async function welcome(caller: Caller): Promise<void> {
    const { person } = caller
    for (const common of all().filter(({ forGuests }) => forGuests || person.role !== 'guest')) {
      await agents.join({ person }, common).catch((error: unknown) => {
        log.failure(
          'giving a person a household agent, which their next sign-in tries again',
          error,
        )
      })
    }
  }

  async function welcomeEveryone(): Promise<void> {
    for (const { id, name, role } of people.all()) await welcome({ person: { id, name, role } })
  }

  function change(sql: string, ...values: (string | number)[]): void {
    store.transaction(() => {
      store.run(sql, ...values)
      events.record(null, { type: 'agents.changed' })
    })
  }

  async function create(input: Parsed<'householdAgents.create'>, caller: Caller) {
    const { name, forGuests } = input
    const preset = findPreset(input.preset)
    if (named(name))
      throw new CroftError('already_exists', `The household already has an agent named "${name}".`)
    if (all().length >= mostHouseholdAgents)
      throw new CroftError(
        'too_large',
        `A household has at most ${mostHouseholdAgents} agents in common.`,
      )

    const note = await writeNewNote(door, caller, {
      stem: noteId(sharedVault, householdNotes + slugOf(name)),
      description: `What ${name} knows with everyone. Only adults change it.`,
      text: `${name} is the household's agent, and helps each person who lives here.\n`,
    })
    const sql = 'INSERT INTO household_agents VALUES (?, ?, ?, ?, ?)'
    change(sql, newId(), name, preset.id, parseNoteId(note).path, Number(forGuests))

    const own = await agents.join({ person: caller.person }, find(name))
    await welcomeEveryone()
    return { name, note, forGuests, agent: own.name }
  }

  async function update({ name, forGuests }: Parsed<'householdAgents.update'>) {
    const row = find(name)
    change('UPDATE household_agents SET for_guests = ? WHERE id = ?', Number(forGuests), row.id)
    await welcomeEveryone()
    return { name: row.name, note: noteId(sharedVault, row.notePath), forGuests }
  }

  function retire({ name }: Parsed<'householdAgents.retire'>) {
    change('DELETE FROM household_agents WHERE id = ?', find(name).id)
    return Promise.resolve({})
  }

  return {
    welcome: (person) => changes.run(() => welcome(person)),
    handlers: {
      'householdAgents.create': (input, caller) => changes.run(() => create(input, caller)),
      'householdAgents.update': (input) => changes.run(() => update(input)),
      'householdAgents.retire': (input) => changes.run(() => retire(input)),
    },
  }
}
