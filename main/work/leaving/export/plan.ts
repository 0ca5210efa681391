import { join } from 'node:path'
import type { PlannedFolder } from '../../../base/archives/index.ts'
import type { Caller } from '../../../base/caller.ts'
import { localDay } from '../../../base/clock.ts'
import type { Parsed } from '../../../contract/index.ts'
import { slugOf } from '../../../records/vault/index.ts'
import type { HouseholdNeeds } from '../../needs.ts'
import { agentIdsOf } from '../erasure/index.ts'

/** All that the worker may put in an archive. It reads the person's rows and these folders itself. */
export interface ExportPlan {
  /** The archive's one top folder. */
  title: string
  database: string
  person: Caller['person']
  at: Date
  /** JSON, by path. */
  documents: Record<string, unknown>
  folders: PlannedFolder[]
  /** Set where notes and conversations are all that is wanted. */
  writings?: Writings
}

export interface Writings {
  agentId?: string
  /** Both, unless one is named. */
  format?: 'markdown' | 'json'
  vaults: { name: string; folder: string }[]
}

export async function planExport(
  needs: HouseholdNeeds,
  caller: Caller,
  { agent, format }: Parsed<'people.export'>,
): Promise<ExportPlan> {
  const { home, door, store } = needs
  const { person } = caller
  const at = needs.clock.now()
  const agentIds = agentIdsOf(store, person.id)
  const title = `croft-${slugOf(person.name, 'export')}-${localDay(at)}`
  const common = { title, database: home.database, person, at }

  if (agent !== undefined || format !== undefined) {
    const agentId = agent === undefined ? undefined : needs.agents.narrow(caller, agent).agent.id
    const vaults = door.erasure
      .placesOf(person.id)
      .filter(({ name }) => agentId === undefined || name === door.vaultOf(person.id, agentId))
    return { ...common, documents: {}, folders: [], writings: { agentId, format, vaults } }
  }

  return {
    ...common,
    documents: {
      'settings.json': await settingsOf(needs, caller),
      'household-changes.json': await door.erasure.sharedChangesBy(person.id, agentIds),
    },
    folders: [
      ...door.erasure
        .placesOf(person.id)
        .flatMap(({ name, folder, discarded }): PlannedFolder[] => [
          { as: `vaults/${name}`, path: folder, kind: 'vault' },
          { as: `workspaces/${name}`, path: join(home.workspaces, name), kind: 'workspace' },
          { as: `discarded/${name}`, path: discarded, kind: 'discarded' },
        ]),
      { as: 'runs', path: join(home.runs, person.id), kind: 'workspace' },
    ],
  }
}

/** What the person's own methods give, and so without any secret. */
async function settingsOf(needs: HouseholdNeeds, caller: Caller): Promise<unknown> {
  const handlers = needs.handlers()
  const isOwn = ({ id }: { id: string }) =>
    needs.store.get('SELECT 1 FROM providers WHERE id = ? AND person_id = ?', id, caller.person.id)

  return {
    person: needs.people.me(caller.person.id),
    ...(await handlers['agents.list']({}, caller)),
    providers: needs.models.list(caller).filter(isOwn),
    toolServers: (await handlers['toolServers.list']({}, caller)).servers,
    ...(await handlers['folders.list']({}, caller)),
    ...(await handlers['projects.list']({}, caller)),
    ...(await handlers['grants.list']({}, caller)),
    ...(await handlers['budgets.list']({}, caller)),
  }
}
