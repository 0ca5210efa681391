import { mkdirSync } from 'node:fs'
import { type Compaction, createCompaction } from '../../agent/compaction/index.ts'
import {
  createComposer,
  createCutDetector,
  createPromptMethods,
} from '../../agent/context/index.ts'
import {
  createSensorium,
  type Machine,
  type OpenPort,
  type Sensorium,
} from '../../agent/sensorium/index.ts'
import {
  createDoorActions,
  createFileTools,
  createOutsideAgents,
  createOutsideCalls,
  createShell,
  createSkillTool,
  createSoulVault,
  createTerminals,
  createToolServers,
  createWebFetch,
  guardedDoorHandlers,
  type Terminals,
} from '../../agent/tools/index.ts'
import { askingAside, createTurns, withCondensing } from '../../agent/turns/index.ts'
import type { AgentCaller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { type Project, spokenText } from '../../contract/index.ts'
import { createShellFence } from '../../guards/fences/index.ts'
import { createIntegrity } from '../../guards/integrity/index.ts'
import {
  type Actor,
  createActivity,
  createGrants,
  createPipeline,
  type Pipeline,
  type Tool,
} from '../../guards/pipeline/index.ts'
import { createWall } from '../../guards/wall/index.ts'
import { createPeopleMethods } from '../../records/household/index.ts'
import { type Cadences, createCadences } from '../../work/cadences/index.ts'
import { createAutostart, type DesktopApp } from '../../work/autostart/index.ts'
import { type Changes, createChanges } from '../../work/changes/index.ts'
import { createChildCare } from '../../work/children/index.ts'
import { createCouncils } from '../../work/councils/index.ts'
import { createLeaving } from '../../work/leaving/index.ts'
import { createPacks } from '../../work/packs/index.ts'
import { createPools, type Pools } from '../../work/pools/index.ts'
import { createSchedules, type Schedules } from '../../work/schedules/index.ts'
import { createSharing } from '../../work/sharing/index.ts'
import { createSkillMethods } from '../../work/skills/index.ts'
import { createToday } from '../../work/today/index.ts'
import { createTodos } from '../../work/todos/index.ts'
import { createHomeMethods } from './home-methods.ts'
import { wireRecords } from './records.ts'
import { wireSafekeeping } from './safekeeping.ts'
import { wireWorkshop, type Workshop } from './workshop.ts'

export type Features = ReturnType<typeof wireFeatures>

interface Surroundings {
  machine: Machine
  openPort: OpenPort | undefined
  desktopApp: DesktopApp | undefined
}

// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireFeatures(foundation: Foundation, surroundings: Surroundings) {
  const records = wireRecords(foundation)
  const { people, keys, agents, folders, conversations } = records
  const door = withCondensing({ ...records, actorOf, callerOf: people.agentCaller })

  function actorOf(caller: AgentCaller, conversationId?: string): Actor {
    const agent = agents.settingsOf(caller)
    // A person may well delete a workspace to clear it.
    mkdirSync(agent.workspace, { recursive: true, mode: 0o700 })
    const granted = folders.grantedTo(caller.person.id, caller.agent.id)
    const actor = terminals.narrow({ caller, agent, folders: granted })
    return conversationId === undefined ? actor : pools.actorIn(actor, conversationId)
  }

  const integrity = createIntegrity({
    ...records,
    actorOf,
    encoders: records.models.encoders,
    askModel: askingAside({ ...records, actorOf }),
    projectsOf: (caller): Project[] => changes.projectsOf(caller),
  })

  const wall = createWall({ ...records, actorOf })
  const shellFence = createShellFence({ ...records, footprint: door.footprint })
  const running = { ...records, wall, shellFence, actorOf, callerOf: people.agentCaller }
  const grants = createGrants(foundation, agents.narrow)
  const toolServers = createToolServers({ ...running, grants })
  const fileTools = createFileTools()
  const shell = createShell(running)
  function lastSaid({ caller }: Actor, conversationId: string): string {
    const stored = conversations.messages.sinceLastHeard(conversations.find(caller, conversationId))
    const said = stored.findLast(({ role, queued }) => role === 'user' && !queued)
    return said && !said.wake ? spokenText(said.blocks) : ''
  }
  const skills = createSkillTool(running)
  const tools = [
    createSoulVault(door, lastSaid, integrity.governed),
    skills.tool,
    ...fileTools.tools,
    ...shell.tools,
  ]
  const webFetch = createWebFetch(wall)
  function toolsOf(actor: Actor, conversationId?: string): Tool[] {
    const usual = [
      ...tools,
      ...schedules.tools,
      ...todos.tools,
      ...workshop.toolsOf(actor),
      ...toolServers.toolsOf(actor),
      compaction.tool,
      ...sensorium.tools,
      webFetch,
    ]
    const kept =
      conversationId === undefined
        ? usual
        : cadences.toolsIn(conversationId, workshop.toolsIn(conversationId, usual))
    return pools.toolsIn(actor, conversationId, kept)
  }
  const compose = createComposer(door, toolsOf, integrity.governed)
  const acting = { ...running, toolsOf, grants, compose }
  const compaction: Compaction = createCompaction(acting)
  const doorActions = createDoorActions(door)
  const pipeline: Pipeline = createPipeline({
    ...acting,
    grants: { ...grants, rulesFor: (caller, id) => pools.rulesFor(caller, id) },
    gate: integrity.actionGate,
    viaOf: (id) => conversations.errandOf(id)?.via ?? 'conversation',
    methods: () => [...doorActions, ...workshop.methods],
  })
  const turns = createTurns({
    ...acting,
    pipeline,
    gate: integrity.gate,
    governed: integrity.governed,
    requireKey: keys.signerOf,
    wasCutUnannounced: createCutDetector(),
  })

  const sensorium: Sensorium = createSensorium({ ...records, ...surroundings, turns })

  const today = createToday(records)
  const todos = createTodos(records)
  const schedules: Schedules = createSchedules({
    ...records,
    machine: surroundings.machine,
    notices: sensorium.notices,
    wasHereSince: today.wasHereSince,
    turns,
  })

  const outsideAgents = createOutsideAgents({
    ...running,
    governed: integrity.governed,
    pipeline,
    toolsOf,
  })
  const terminals: Terminals = createTerminals({
    ...running,
    outsideAgents,
    addProject: (caller, path) => workshop.projects.add(caller, path),
  })

  /** Stops what a call may be waiting for. */
  async function stopWork(): Promise<void> {
    pipeline.close()
    await Promise.all([
      records.models.close(),
      shell.close(),
      terminals.close(),
      toolServers.close(),
    ])
  }

  const household = {
    ...running,
    handlers: (): Handlers => handlers,
    endRuns: (personId: string): Promise<void> => workshop.endRuns(personId),
    lifecycles: (): Lifecycle[] => lifecycles,
  }
  const sharing = createSharing(household)
  const childCare = createChildCare(household)
  const leaving = createLeaving(household)
  const workshop: Workshop = wireWorkshop({
    ...household,
    governed: integrity.governed,
    worktreesOf: (caller) => changes.worktreesOf(caller),
    pipeline,
    turns,
  })

  const cadences: Cadences = createCadences({ ...household, ...surroundings, turns, compose })
  const packs = createPacks({ ...household, governed: integrity.governed })
  const pools: Pools = createPools({ ...household, turns, grants, toolsOf, gate: integrity.gate })
  const councils = createCouncils({ ...household, turns })
  const changes: Changes = createChanges({
    ...household,
    ...{ packs, councils, turns, terminals, projects: workshop.projects, claims: workshop.claims },
    ...{ gate: integrity.gate, governed: integrity.governed },
    inventory: workshop.inventory,
  })
  const safekeeping = wireSafekeeping(household)
  const lifecycles: Lifecycle[] = [
    records.models.encoders,
    records.recall,
    skills,
    ...integrity.lifecycles,
    ...safekeeping.lifecycles,
    pools,
    councils,
    changes,
    schedules,
    sensorium,
    compaction,
    cadences,
  ]

  const handlers: Handlers = {
    ...createPeopleMethods({
      ...records,
      welcome: sharing.welcome,
      endVisit: leaving.endVisit,
      endLapsedVisits: leaving.endLapsedVisits,
    }),
    ...sharing.handlers,
    ...childCare.handlers,
    ...leaving.handlers,
    ...createHomeMethods({ ...running, toolServers, lifecycles }),
    ...createAutostart(foundation, surroundings.desktopApp),
    ...records.models.handlers,
    ...records.meter.handlers,
    ...createPromptMethods({ ...acting, narrow: agents.narrow }),
    'routes.read': ({ agent }, caller) =>
      records.router.describe(actorOf(agents.narrow(caller, agent))),
    ...agents.handlers,
    ...folders.handlers,
    ...records.conversations.handlers,
    ...turns.handlers,
    ...compaction.handlers,
    ...cadences.handlers,
    ...records.recall.handlers,
    async 'index.settle'(input, caller) {
      const { left } = await records.recall.handlers['index.settle'](input, caller)
      return { left: [...left, ...(await integrity.settle())] }
    },
    ...door.handlers,
    ...guardedDoorHandlers(door, pipeline),
    ...records.inbox.handlers,
    ...grants.handlers,
    ...shell.handlers,
    ...createActivity(foundation, agents.narrow),
    ...createOutsideCalls({ ...acting, pipeline }),
    ...shellFence.handlers,
    ...wall.handlers,
    ...terminals.handlers,
    ...outsideAgents.handlers,
    ...toolServers.handlers,
    ...integrity.handlers,
    ...packs.handlers,
    ...changes.handlers,
    ...pools.handlers,
    ...councils.handlers,
    ...createSkillMethods(household),
    ...workshop.handlers,
    ...safekeeping.handlers,
    ...schedules.handlers,
    ...todos.handlers,
    ...today.handlers,
    ...sensorium.handlers,
  }
  return {
    ...records,
    wall,
    fileTools,
    pipeline,
    turns,
    childCare,
    leaving,
    workshop,
    sensorium,
    lifecycles,
    stopWork,
    handlers,
  }
}
