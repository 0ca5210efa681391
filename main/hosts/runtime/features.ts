import { createPromptMethods } from '../../agent/context/index.ts'
import {
  createSensorium,
  type Machine,
  type OpenPort,
  type Sensorium,
} from '../../agent/sensorium/index.ts'
import { createOutsideCalls, guardedDoorHandlers } from '../../agent/tools/index.ts'
import type { Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { type Actor, createActivity, type Tool } from '../../guards/pipeline/index.ts'
import { createPeopleMethods } from '../../records/household/index.ts'
import { createAutostart, type DesktopApp } from '../../work/autostart/index.ts'
import { type Cadences, createCadences } from '../../work/cadences/index.ts'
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
import { type AgentCore, wireAgentCore } from './agent-core.ts'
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

/** Makes each feature, and lists their tools, their background work and their handlers. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireFeatures(foundation: Foundation, surroundings: Surroundings) {
  const records = wireRecords(foundation)
  const { agents, folders } = records
  const core: AgentCore = wireAgentCore(records, {
    toolsOf,
    actorIn: (actor, id) => pools.actorIn(actor, id),
    rulesFor: (caller, id) => pools.rulesFor(caller, id),
    projectsOf: (caller) => changes.projectsOf(caller),
    addProject: (caller, path) => workshop.projects.add(caller, path),
    methods: () => workshop.methods,
  })
  const { door, actorOf, running, acting, integrity, pipeline, turns, compaction } = core
  const { wall, shellFence, grants, shell, terminals, outsideAgents, toolServers } = core
  const { compose } = acting

  function toolsOf(actor: Actor, conversationId?: string): Tool[] {
    const usual = [
      ...core.tools,
      ...schedules.tools,
      ...todos.tools,
      ...workshop.toolsOf(actor),
      ...toolServers.toolsOf(actor),
      compaction.tool,
      ...sensorium.tools,
      core.webFetch,
    ]
    const kept =
      conversationId === undefined
        ? usual
        : cadences.toolsIn(conversationId, workshop.toolsIn(conversationId, usual))
    return pools.toolsIn(actor, conversationId, kept)
  }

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
    core.skills,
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
    fileTools: core.fileTools,
    pipeline,
    turns,
    childCare,
    leaving,
    workshop,
    sensorium,
    lifecycles,
    stopWork: core.stopWork,
    handlers,
  }
}
