import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { type Handlers, requireAgent } from '../../../base/caller.ts'
import { unlessMissing } from '../../../base/failures.ts'
import { agentHomeOf, isWithin } from '../../../base/home/index.ts'
import { type ClientId, clientId, CroftError } from '../../../contract/index.ts'
import { realLocation } from '../../../guards/fences/index.ts'
import type { Governed } from '../../../guards/integrity/index.ts'
import type { Actor, Pipeline, Tool } from '../../../guards/pipeline/index.ts'
import type { Program } from '../../../guards/wall/index.ts'
import type { Tokens } from '../../../records/household/index.ts'
import type { Door } from '../../../records/vault/index.ts'
import { loadIdentityBundle } from '../../context/index.ts'
import type { ProcessNeeds } from '../needs.ts'
import { claudeCode } from './claude-code.ts'
import { type OutsideClient, tiesFor } from './client.ts'
import { codex } from './codex.ts'
import { gemini } from './gemini.ts'
import { insideOf } from './inside.ts'
import { setupsFor } from './setups.ts'
import { useOf } from './tool-calls.ts'

export interface ClientOrder {
  client: ClientId
  cwd: string
  /** The person's own arguments for it. */
  args: string[]
  /** False where there is no wall, and a person has said yes to that. */
  walled: boolean
}

export interface OutsideAgents {
  handlers: Handlers<`${'clients' | 'tokens' | 'identity' | 'hooks'}.${string}`>
  /** The client, set up with Croft's MCP server, the agent's identity and the pre-tool hook. */
  programFor(actor: Actor, order: ClientOrder): Promise<Program>
}

export interface OutsideAgentNeeds extends ProcessNeeds {
  door: Door
  governed: Pick<Governed, 'inForce'>
  tokens: Tokens
  pipeline: Pipeline
  toolsOf: (actor: Actor) => Tool[]
}

const clients: Record<ClientId, OutsideClient> = { 'claude-code': claudeCode, codex, gemini }

const installLine = ({ npmPackage }: OutsideClient) => `npm install --global ${npmPackage}`

export function createOutsideAgents(needs: OutsideAgentNeeds): OutsideAgents {
  const { home, wall, agents, tokens, pipeline, actorOf } = needs

  async function programFor(actor: Actor, { cwd, walled, ...order }: ClientOrder) {
    const client = clients[order.client]
    const program = await wall.findProgram(client.program)
    if (program === undefined) {
      throw new CroftError('not_found', `${client.title} is not installed.`, {
        remedy: `Install it with: ${installLine(client)}`,
      })
    }

    const { text: identity } = await loadIdentityBundle(needs, actor, needs.toolsOf(actor))
    const inside = insideOf(cwd, (each) =>
      walled ? wall.enclose(actor, each) : wall.leaveOpen(actor, each),
    )
    const { args, environment } = await client.setUp({
      ...(await tiesFor(order.client, inside, walled)),
      program,
      identity,
      inside,
      walled,
      agentHome: agentHomeOf(home, actor.agent),
    })
    return { command: [program, ...args, ...order.args], cwd, environment }
  }

  return {
    programFor,

    handlers: {
      'clients.list': async () => ({
        clients: await Promise.all(
          clientId.options.map(async (id) => ({
            id,
            title: clients[id].title,
            installed: (await wall.findProgram(clients[id].program)) !== undefined,
            install: installLine(clients[id]),
          })),
        ),
      }),

      async 'clients.launch'({ agent, client, args, onTerminal, ...given }, caller) {
        const actor = actorOf(agents.narrow(caller, agent))
        const cwd = await openFolder(actor, given.cwd ?? '.')
        const program = await programFor(actor, { client, cwd, args, walled: true })
        const environment = { ...given.environment, ...program.environment }
        return wall.enclose(actor, { ...program, environment, onTerminal })
      },

      'clients.setups': async () => ({ setups: await setupsFor(home, 'YOUR_TOKEN') }),

      async 'tokens.create'({ agent, label }, caller) {
        const made = tokens.issueLabelled(agents.narrow(caller, agent), label)
        return { ...made, setups: await setupsFor(home, made.token) }
      },

      'tokens.list': ({ agent }, caller) => ({
        tokens: tokens.labelled(agent === undefined ? caller : agents.narrow(caller, agent)),
      }),

      'tokens.revoke'({ id }, caller) {
        tokens.revoke(caller, id)
        return {}
      },

      async 'identity.read'(_input, caller) {
        const actor = actorOf(requireAgent(caller))
        return {
          agent: actor.agent.name,
          ...(await loadIdentityBundle(needs, actor, needs.toolsOf(actor))),
        }
      },

      async 'hooks.check'({ client, event, walled }, caller) {
        const actor = actorOf(requireAgent(caller))
        const agentHome = agentHomeOf(home, actor.agent)
        await pipeline.screen({
          caller: actor.caller,
          via: clients[client].title,
          tool: event.tool_name,
          describe: () => useOf(event, clients[client].tools, { actor, agentHome, walled }),
        })
        return {}
      },
    },
  }
}

async function openFolder({ agent, folders }: Actor, given: string): Promise<string> {
  const folder = await realLocation(resolve(agent.workspace, given))
  const open = [await realLocation(agent.workspace), ...folders.map(({ path }) => path)]
  if (!open.some((each) => isWithin(folder, each))) {
    throw new CroftError('forbidden', `${folder} is not granted to ${agent.name}.`, {
      remedy: 'Give it a role with croft folders set, and grant that with croft agents update.',
    })
  }

  if ((await unlessMissing(stat(folder)))?.isDirectory()) return folder
  throw new CroftError('not_found', `There is no folder ${folder}.`)
}
