import { mkdirSync } from 'node:fs'
import {
  createComposer,
  createCutDetector,
  createPromptMethods,
} from '../../agent/context/index.ts'
import {
  createDoorActions,
  createFileTools,
  createOutsideAgents,
  createOutsideCalls,
  createShell,
  createSoulVault,
  createTerminals,
  createToolServers,
  guardedDoorHandlers,
} from '../../agent/tools/index.ts'
import { createTurns } from '../../agent/turns/index.ts'
import type { AgentCaller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { CroftError } from '../../contract/index.ts'
import { createFileFence, createShellFence, realLocation } from '../../guards/fences/index.ts'
import {
  type Actor,
  createActivity,
  createGrants,
  createPipeline,
} from '../../guards/pipeline/index.ts'
import { createWall } from '../../guards/wall/index.ts'
import { createMeter, createModels, createRouter } from '../../models/index.ts'
import { createConversations } from '../../records/conversations/index.ts'
import {
  createAgents,
  createFolders,
  createKeys,
  createPeople,
  createTokens,
} from '../../records/household/index.ts'
import { createInbox } from '../../records/inbox/index.ts'
import { createKeywordIndex } from '../../records/recall/index.ts'
import { createDoor } from '../../records/vault/index.ts'
import { createHomeMethods } from './home-methods.ts'

export type Records = ReturnType<typeof wireRecords>
export type Features = ReturnType<typeof wireFeatures>

/** Where two features seem to need each other, the lower one is given a function here. */
function wireRecords(foundation: Foundation) {
  const people = createPeople(foundation)
  const keys = createKeys(foundation)
  const inbox = createInbox(foundation, people.callerOf)
  const keywords = createKeywordIndex(foundation)
  const door = createDoor({ ...foundation, inbox, keywords, signing: keys, people })

  const fence = createFileFence({ home: foundation.home, footprint: door.footprint })
  /** A person's paths pass the fence too. */
  const admitting = (access: 'read' | 'walk') => async (path: string) => {
    await fence.check({ access, path }).catch(forPeople)
    return realLocation(path)
  }
  const folders = createFolders(foundation, admitting('walk'))
  const models = createModels(foundation, { admitFile: admitting('read') })
  const agents = createAgents({
    ...foundation,
    door,
    keys,
    folders,
    requireProvider: models.choose,
  })
  const conversations = createConversations(foundation, agents.narrow)
  const meter = createMeter({
    ...foundation,
    narrow: agents.narrow,
    agentsOf: agents.each,
    turnsOf: (caller, id) => conversations.turns.of(conversations.find(caller, id)),
  })

  return {
    ...foundation,
    people,
    tokens: createTokens(foundation, people),
    keys,
    models,
    meter,
    router: createRouter(models.list, meter),
    inbox,
    keywords,
    door,
    fence,
    folders,
    agents,
    conversations,
  }
}

/** The fence speaks to agents, of tools that a person does not have. */
function forPeople(error: unknown): never {
  if (!(error instanceof CroftError) || error.code !== 'fenced' || error.cause) throw error
  const message = "That place holds a vault or Croft's own data, or lies inside them."
  throw new CroftError('fenced', message, { remedy: 'Choose one apart from them.', cause: error })
}

// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireFeatures(foundation: Foundation) {
  const records = wireRecords(foundation)
  const { people, keys, door, agents, folders } = records

  function actorOf(caller: AgentCaller): Actor {
    const agent = agents.settingsOf(caller)
    // A person may well delete a workspace to clear it.
    mkdirSync(agent.workspace, { recursive: true, mode: 0o700 })
    return { caller, agent, folders: folders.grantedTo(caller.person.id, caller.agent.id) }
  }

  const wall = createWall({ ...records, actorOf })
  const shellFence = createShellFence({ ...records, footprint: door.footprint })
  const running = { ...records, wall, shellFence, actorOf, callerOf: people.agentCaller }
  const grants = createGrants(foundation, agents.narrow)
  const toolServers = createToolServers({ ...running, grants })
  const fileTools = createFileTools()
  const shell = createShell(running)
  const tools = [createSoulVault(door), ...fileTools.tools, ...shell.tools]
  const toolsOf = (actor: Actor) => [...tools, ...toolServers.toolsOf(actor)]
  const compose = createComposer(door, toolsOf)
  const acting = { ...running, toolsOf, grants, compose }
  const pipeline = createPipeline({ ...acting, methods: createDoorActions(door) })
  const turns = createTurns({
    ...acting,
    pipeline,
    requireKey: keys.signerOf,
    wasCutUnannounced: createCutDetector(),
  })

  const outsideAgents = createOutsideAgents({ ...running, pipeline })
  const terminals = createTerminals({ ...running, outsideAgents })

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

  const handlers: Handlers = {
    ...createHomeMethods({ ...running, toolServers }),
    ...records.models.handlers,
    ...records.meter.handlers,
    ...createPromptMethods({ ...acting, narrow: agents.narrow }),
    'routes.read': ({ agent }, caller) =>
      records.router.describe(actorOf(agents.narrow(caller, agent))),
    ...agents.handlers,
    ...folders.handlers,
    ...records.conversations.handlers,
    ...turns.handlers,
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
  }
  return { ...records, wall, fileTools, pipeline, turns, stopWork, handlers }
}
