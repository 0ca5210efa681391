import { join } from 'node:path'
import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import { makeFolder } from '../../base/durable-files.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId } from '../../base/ids.ts'
import { createQueue } from '../../base/queue.ts'
import { excerpt, foldCase } from '../../base/text.ts'
import {
  type Agent,
  CroftError,
  type Parsed,
  sharedVault,
  toolToggles,
} from '../../contract/index.ts'
import {
  type Door,
  fileNameFor,
  householdLinkOf,
  instructionsPath,
  noteId,
} from '../vault/index.ts'
import { rename, setArchived } from './agent-lives.ts'
import type { ChildRules } from './child-rules.ts'
import type { Folders } from './folders.ts'
import type { Keys } from './keys.ts'
import type { People } from './people.ts'
import { findPreset, firstNotes, presets } from './presets.ts'
import { changeStanding, refuseStandingAtBirth } from './standing.ts'

export interface Agents {
  handlers: Handlers<`agents.${string}`>
  /** The caller acting through the agent of that name, among those that the caller can see. */
  narrow(caller: Caller, name: string): AgentCaller
  /** The caller acting through each agent that they can see. */
  each(caller: Caller): AgentCaller[]
  /** The agent's settings as they stand now. */
  settingsOf(caller: AgentCaller): Agent
  /** Gives a person their own agent for a household agent, unless they have it. */
  join(caller: Caller, common: HouseholdAgent): Promise<Agent>
  everyone(): { id: string; name: string }[]
  /** The listener runs within the transaction that archives the agent. */
  onArchived(listener: (caller: AgentCaller) => void): void
}

export interface HouseholdAgent {
  id: string
  name: string
  preset: string
}

interface AgentNeeds extends Foundation {
  door: Door
  keys: Keys
  folders: Folders
  people: People
  childRules: ChildRules
  /** Fails unless the caller can use that provider. */
  requireProvider: (caller: Caller, providerId: string) => unknown
  /** Whether that model, or with null the person's oldest, is known to cost nothing. */
  isFree: (personId: string, providerId: string | null) => boolean
}

interface AgentRow {
  id: string
  personId: string
  name: string
  formerNames: string
  archived: number
  standing: Agent['standing']
  voicePath: string
  providerId: string | null
  fallbacks: string
  backgroundProviderId: string | null
  localOnly: number
  promptBuilder: Agent['promptBuilder']
  promptPreset: Agent['promptPreset']
  recall: number
  approvals: Agent['approvals']
  network: number
  privateHosts: string
  cadences: number | null
  toolsOff: string
}

const selectAgents = `
  SELECT id, person_id AS personId, name, standing, voice_path AS voicePath,
         former_names AS formerNames, archived, provider_id AS providerId,
         fallbacks, background_provider_id AS backgroundProviderId, local_only AS localOnly,
         prompt_builder AS promptBuilder, prompt_preset AS promptPreset, recall,
         approvals, network, private_hosts AS privateHosts, cadences, tools_off AS toolsOff
  FROM agents`

export function createAgents(needs: AgentNeeds): Agents {
  const { store, events, clock, home, door, keys, folders } = needs
  const creations = createQueue()
  const archiveListeners: ((caller: AgentCaller) => void)[] = []

  const byId = (id: string) => store.one<AgentRow>(`${selectAgents} WHERE id = ?`, id)
  const visibleTo = ({ person, agent }: Caller) =>
    store
      .all<AgentRow>(`${selectAgents} WHERE person_id = ? ORDER BY rowid`, person.id)
      .filter(({ id }) => !agent || agent.id === id)
  const named = (caller: Caller, name: string) =>
    visibleTo(caller).find((row) => foldCase(row.name) === foldCase(name.trim()))

  /** Workflows, rules and other apps' settings name agents, and must outlast a renaming. */
  const formerlyNamed = (caller: Caller, name: string) =>
    visibleTo(caller).find((row) =>
      formerNamesOf(row).some((former) => foldCase(former) === foldCase(name.trim())),
    )

  function requireUnused(caller: Caller, name: string, exceptId?: string): void {
    const holder = named(caller, name)
    if (!holder || holder.id === exceptId) return

    const kind = holder.archived ? 'an archived agent' : 'an agent'
    throw new CroftError('already_exists', `You already have ${kind} named "${name}".`, {
      remedy: 'Choose another name.',
    })
  }

  function find(caller: Caller, name: string): AgentRow {
    const row = named(caller, name) ?? formerlyNamed(caller, name)
    if (row) return row

    const names = visibleTo(caller).map((each) => each.name)
    throw new CroftError('not_found', `There is no agent named "${excerpt(name, 80)}".`, {
      remedy: names.length > 0 ? `Choose one of: ${names.join(', ')}.` : 'Make an agent first.',
    })
  }

  const describe = (row: AgentRow) => needs.childRules.restrict(row.personId, asChosen(row))

  /** What its person has set, before any rule for a child narrows it. */
  function asChosen({ id, personId, voicePath, toolsOff, ...row }: AgentRow): Agent {
    const vault = door.vaultOf(personId, id)
    const off = JSON.parse(toolsOff) as string[]
    const tools = Object.fromEntries(toolToggles.map((tool) => [tool, !off.includes(tool)]))
    const link = householdLinkOf(store, id)
    return {
      ...row,
      formerNames: formerNamesOf(row),
      archived: row.archived === 1,
      household: link
        ? {
            name: link.name,
            note: noteId(sharedVault, link.notePath),
            forGuests: link.forGuests === 1,
          }
        : null,
      vault,
      // A vault's name stands for one person and one agent, so the workspace is keyed by both.
      workspace: join(home.workspaces, vault),
      voice: noteId(vault, voicePath),
      badge: keys.badge(id),
      fallbacks: JSON.parse(row.fallbacks) as string[],
      localOnly: row.localOnly === 1,
      recall: row.recall === 1,
      network: row.network === 1,
      privateHosts: JSON.parse(row.privateHosts) as string[],
      cadences:
        row.archived === 0 &&
        (row.cadences === null
          ? needs.isFree(personId, row.backgroundProviderId ?? row.providerId)
          : row.cadences === 1),
      tools: tools as Agent['tools'],
      folders: folders.grantedTo(personId, id).map(({ role }) => role),
    }
  }

  async function create(
    input: Parsed<'agents.create'>,
    caller: Caller,
    common?: HouseholdAgent,
  ): Promise<Agent> {
    const { name, providerId = null, standing = 'member' } = input
    refuseStandingAtBirth(caller, standing)
    const preset = findPreset(input.preset)
    if (providerId !== null) needs.requireProvider(caller, providerId)
    requireUnused(caller, name)

    const [id, personId, voicePath] = [newId(), caller.person.id, voicePathFor(name)]
    const recordKey = await keys.generate(id)
    await door.found({
      caller,
      agent: { id, name, standing },
      notes: (vault) =>
        firstNotes(preset, { name: common?.name ?? name, voicePath, vault, isHousehold: !!common }),
      together() {
        // It throws if the person's erasure began while the vault was being made.
        needs.people.callerOf(personId)
        store.run(
          `INSERT INTO agents (id, person_id, name, folded_name, voice_path, provider_id, standing,
                               household_id, prompt_builder, approvals, cadences, tools_off, created_at)
           VALUES (:id, :personId, :name, :folded, :voicePath, :providerId, :standing,
                   :householdId, :builder, 'ask', NULL, :toolsOff, :at)`,
          {
            id,
            personId,
            name,
            folded: foldCase(name),
            voicePath,
            providerId,
            standing,
            householdId: common?.id ?? null,
            builder: standing === 'guest' ? 'guest' : 'auto',
            toolsOff: JSON.stringify(standing === 'guest' ? toolToggles : []),
            at: clock.now().toISOString(),
          },
        )
        recordKey()
        events.record(personId, { type: 'agents.changed' })
        if (standing === 'steward') events.record(null, { type: 'access.changed' })
      },
    })

    const agent = describe(byId(id))
    await makeFolder(agent.workspace, 0o700)
    return agent
  }

  async function joinHousehold(caller: Caller, common: HouseholdAgent): Promise<Agent> {
    const sql = `${selectAgents} WHERE person_id = ? AND household_id = ?`
    const existing = store.get<AgentRow>(sql, caller.person.id, common.id)
    if (existing) return describe(existing)

    // Only this person sees the longer name, so nobody else learns of the agent that had the short one.
    let name = common.name
    for (let count = 1; named(caller, name); count++)
      name = `${common.name} (household${count === 1 ? '' : ` ${count}`})`
    return create({ name, preset: common.preset }, caller, common)
  }

  function update(input: Parsed<'agents.update'>, caller: Caller): Agent {
    const row = find(caller, input.agent)
    const current = asChosen(row)
    const { providerId = current.providerId, fallbacks = current.fallbacks } = input
    const { backgroundProviderId = current.backgroundProviderId } = input
    for (const id of [providerId, backgroundProviderId, ...fallbacks]) {
      if (id !== null) needs.requireProvider(caller, id)
    }

    const tools = { ...current.tools, ...input.tools }
    store.transaction(() => {
      store.run(
        `UPDATE agents SET provider_id = :providerId, fallbacks = :fallbacks,
           background_provider_id = :backgroundProviderId, local_only = :localOnly,
           prompt_builder = :promptBuilder, prompt_preset = :promptPreset, recall = :recall,
           network = :network, private_hosts = :privateHosts,
           approvals = :approvals, cadences = :cadences, tools_off = :toolsOff
         WHERE id = :id`,
        {
          id: row.id,
          providerId,
          backgroundProviderId,
          fallbacks: JSON.stringify([...new Set(fallbacks)]),
          localOnly: Number(input.localOnly ?? current.localOnly),
          promptBuilder: input.promptBuilder ?? current.promptBuilder,
          promptPreset: input.promptPreset ?? current.promptPreset,
          recall: Number(input.recall ?? current.recall),
          approvals: input.approvals ?? current.approvals,
          network: Number(input.network ?? current.network),
          privateHosts: JSON.stringify([...new Set(input.privateHosts ?? current.privateHosts)]),
          cadences: input.cadences === undefined ? row.cadences : Number(input.cadences),
          toolsOff: JSON.stringify(toolToggles.filter((tool) => !tools[tool])),
        },
      )
      if (input.archived !== undefined)
        setArchived(needs, { ...current, id: row.id }, input.archived)
      if (input.archived) for (const listener of archiveListeners) listener(actingAs(caller, row))
      if (input.standing) changeStanding(needs, { ...current, id: row.id }, input.standing)
      if (input.folders) folders.setGrants(caller.person.id, row.id, input.folders)
      events.record(caller.person.id, { type: 'agents.changed' })
    })
    return describe(byId(row.id))
  }

  async function giveName({ agent, name }: Parsed<'agents.rename'>, caller: Caller) {
    const row = find(caller, agent)
    requireUnused(caller, name, row.id)
    if (name !== row.name) await rename(needs, caller, { ...asChosen(row), id: row.id }, name)
    return describe(byId(row.id))
  }

  return {
    narrow: (caller, name) => actingAs(caller, find(caller, name)),
    each: (caller) => visibleTo(caller).map((row) => actingAs(caller, row)),
    onArchived: (listener) => void archiveListeners.push(listener),
    settingsOf: ({ agent }) => describe(byId(agent.id)),
    join: (caller, common) => creations.run(() => joinHousehold(caller, common)),
    everyone: () => store.all('SELECT id, name FROM agents ORDER BY rowid'),

    handlers: {
      'agents.presets': () => ({
        presets: presets.map(({ voice: _voice, duties: _duties, ...preset }) => preset),
      }),
      'agents.create': (input, caller) => creations.run(() => create(input, caller)),
      'agents.list': (_input, caller) => ({ agents: visibleTo(caller).map(describe) }),
      'agents.update': update,
      'agents.rename': (input, caller) => creations.run(() => giveName(input, caller)),
    },
  }
}

function actingAs({ person }: Caller, { id, name }: AgentRow): AgentCaller {
  return { person, agent: { id, name } }
}

function formerNamesOf(row: { formerNames: string }): string[] {
  return JSON.parse(row.formerNames) as string[]
}

function voicePathFor(name: string): string {
  const path = `${fileNameFor(name, 'Voice')}.md`
  return foldCase(path) === instructionsPath ? 'Voice.md' : path
}
