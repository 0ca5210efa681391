import { mkdirSync } from 'node:fs'
import { type Compaction, createCompaction } from '../../agent/compaction/index.ts'
import { createComposer, createCutDetector } from '../../agent/context/index.ts'
import {
  createDoorActions,
  createFileTools,
  createOutsideAgents,
  createShell,
  createSkillTool,
  createSoulVault,
  createTerminals,
  createToolServers,
  createWebFetch,
  type Terminals,
} from '../../agent/tools/index.ts'
import { askingAside, createTurns, withCondensing } from '../../agent/turns/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import { spokenText } from '../../contract/index.ts'
import { createShellFence } from '../../guards/fences/index.ts'
import { createIntegrity } from '../../guards/integrity/index.ts'
import {
  type Actor,
  createGrants,
  createPipeline,
  type Pipeline,
  type Tool,
} from '../../guards/pipeline/index.ts'
import { createWall } from '../../guards/wall/index.ts'
import type { Changes } from '../../work/changes/index.ts'
import type { Pools } from '../../work/pools/index.ts'
import type { Projects } from '../../work/projects/index.ts'
import type { wireRecords } from './records.ts'
import type { Workshop } from './workshop.ts'

/** What the core asks of the features that stand on it. They are made later, so none is called while wiring. */
interface Above {
  toolsOf: (actor: Actor, conversationId?: string) => Tool[]
  actorIn: Pools['actorIn']
  rulesFor: Pools['rulesFor']
  projectsOf: Changes['projectsOf']
  addProject: Projects['add']
  methods: () => Workshop['methods']
}

export type AgentCore = ReturnType<typeof wireAgentCore>

/** What any agent needs to take a turn: its guards, its built-in tools and the loop. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireAgentCore(records: ReturnType<typeof wireRecords>, above: Above) {
  const { people, keys, agents, folders, conversations } = records
  const { toolsOf } = above
  const door = withCondensing({ ...records, actorOf, callerOf: people.agentCaller })

  function actorOf(caller: AgentCaller, conversationId?: string): Actor {
    const agent = agents.settingsOf(caller)
    // A person may well delete a workspace to clear it.
    mkdirSync(agent.workspace, { recursive: true, mode: 0o700 })
    const granted = folders.grantedTo(caller.person.id, caller.agent.id)
    const actor = terminals.narrow({ caller, agent, folders: granted })
    return conversationId === undefined ? actor : above.actorIn(actor, conversationId)
  }

  const integrity = createIntegrity({
    ...records,
    actorOf,
    encoders: records.models.encoders,
    askModel: askingAside({ ...records, actorOf }),
    projectsOf: above.projectsOf,
  })

  const wall = createWall({ ...records, actorOf })
  const shellFence = createShellFence({ ...records, footprint: door.footprint })
  const running = { ...records, wall, shellFence, actorOf, callerOf: people.agentCaller }
  const grants = createGrants(records, agents.narrow)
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

  const compose = createComposer(door, toolsOf, integrity.governed)
  const acting = { ...running, toolsOf, grants, compose }
  const compaction: Compaction = createCompaction(acting)
  const doorActions = createDoorActions(door)
  const pipeline: Pipeline = createPipeline({
    ...acting,
    grants: { ...grants, rulesFor: above.rulesFor },
    gate: integrity.actionGate,
    viaOf: (id) => conversations.errandOf(id)?.via ?? 'conversation',
    methods: () => [...doorActions, ...above.methods()],
  })
  const turns = createTurns({
    ...acting,
    pipeline,
    gate: integrity.gate,
    governed: integrity.governed,
    requireKey: keys.signerOf,
    wasCutUnannounced: createCutDetector(),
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
    addProject: above.addProject,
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

  return {
    actorOf,
    running,
    acting,
    door,
    integrity,
    wall,
    shellFence,
    grants,
    pipeline,
    tools,
    fileTools,
    shell,
    skills,
    webFetch,
    toolServers,
    outsideAgents,
    terminals,
    compaction,
    turns,
    stopWork,
  }
}
