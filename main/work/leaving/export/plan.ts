import { join } from 'node:path'
import type { Caller } from '../../../base/caller.ts'
import { localDay } from '../../../base/clock.ts'
import { slugOf } from '../../../records/vault/index.ts'
import type { HouseholdNeeds } from '../../needs.ts'
import { agentIdsOf } from '../erasure/index.ts'

export interface PlannedFolder {
  /** Its path in the archive. */
  as: string
  path: string
  kind: 'vault' | 'workspace' | 'discarded'
}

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
}

export async function planExport(needs: HouseholdNeeds, caller: Caller): Promise<ExportPlan> {
  const { home, door, store } = needs
  const { person } = caller
  const at = needs.clock.now()
  const agentIds = agentIdsOf(store, person.id)

  return {
    title: `croft-${slugOf(person.name, 'export')}-${localDay(at)}`,
    database: home.database,
    person,
    at,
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
