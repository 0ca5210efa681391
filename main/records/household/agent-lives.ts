import type { Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { foldCase } from '../../base/text.ts'
import { type Agent, CroftError } from '../../contract/index.ts'
import type { Door } from '../vault/index.ts'
import { withNewName } from './presets.ts'

// Renaming and archiving. Neither touches the agent's id, by which its memory, keys and rights go.

type Known = Agent & { id: string }

const mostFormerNames = 100

export async function rename(
  { store, events, door }: Foundation & { door: Door },
  caller: Caller,
  agent: Known,
  name: string,
): Promise<void> {
  if (agent.household) {
    throw new CroftError('forbidden', `${agent.name} is the household's, and has one name for all.`)
  }

  await renameInVoice(door, caller, agent, name)
  const formerNames = [...agent.formerNames, agent.name].filter((former) => former !== name)
  store.transaction(() => {
    store.run(
      'UPDATE agents SET name = ?, folded_name = ?, former_names = ? WHERE id = ?',
      ...[name, foldCase(name), JSON.stringify(formerNames.slice(-mostFormerNames)), agent.id],
    )
    events.record(caller.person.id, { type: 'agents.changed' })
    if (agent.standing === 'steward') events.record(null, { type: 'access.changed' })
  })
}

async function renameInVoice(door: Door, caller: Caller, agent: Agent, name: string) {
  try {
    const { id, text, revision } = await door.handlers['notes.read']({ id: agent.voice }, caller)
    const renamed = withNewName(text, agent.name, name)
    if (renamed !== text)
      await door.handlers['notes.write']({ id, text: renamed, expectedRevision: revision }, caller)
  } catch (error) {
    // A person may have deleted the voice note, and then nothing says the old name.
    if (!(error instanceof CroftError && error.code === 'not_found')) throw error
  }
}

export function setArchived({ store }: Foundation, agent: Known, archived: boolean): void {
  const othersInUse = `SELECT 1 FROM agents WHERE id != :id AND NOT archived
                       AND person_id = (SELECT person_id FROM agents WHERE id = :id)`
  if (archived && !store.get(othersInUse, { id: agent.id })) {
    throw new CroftError('invalid_input', `${agent.name} is the only agent that you have in use.`, {
      remedy: 'Make another first.',
    })
  }
  store.run('UPDATE agents SET archived = ? WHERE id = ?', Number(archived), agent.id)
}
