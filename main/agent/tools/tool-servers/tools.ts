import { z } from 'zod'
import { sha256 } from '../../../base/ids.ts'
import { excerpt, textsIn } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import type { Actor, Tool } from '../../../guards/pipeline/index.ts'
import type { ProcessNeeds } from '../needs.ts'
import { serverLimits } from './limits.ts'
import { fenceArguments } from './path-arguments.ts'
import type { ListedTool, Server, ServerRecords } from './records.ts'
import { refusalOf, type Sessions } from './sessions/index.ts'

/** What an agent gets of one server. */
export interface Share {
  server: Server
  tools: ListedTool[]
  /** Why it lacks tools that are switched on. */
  withheld: string | null
}

const nameCharacters = 64
const digestCharacters = 8

/**
 * A name that every provider takes. It depends on these two names alone, so no other server can
 * change it. One that had to be altered ends in a digest, which keeps it apart from its likes.
 */
export function offeredName(server: string, tool: string): string {
  const plain = `mcp__${server}__${tool}`
  const isClear = /^[\w-]+$/.test(plain) && !/__|_$/.test(server)
  if (isClear && plain.length <= nameCharacters) return plain

  const valid = (name: string) => name.replace(/[^a-z\d-]+/gi, '_')
  const start = `mcp__${valid(server).slice(0, 20)}__${valid(tool)}`
  const digest = sha256(JSON.stringify([server, tool])).slice(0, digestCharacters)
  return `${start.slice(0, nameCharacters - digestCharacters - 1)}_${digest}`
}

export function sharesOf(records: ServerRecords, { caller, agent }: Actor): Share[] {
  let room: number = serverLimits.toolsPerAgent

  return records.of(caller.person.id).flatMap((server): Share[] => {
    const holding = records.holding(server, caller.agent.id)
    if (!holding) return []

    const refusal = refusalOf(server, agent)
    if (refusal) return [{ server, tools: [], withheld: refusal.message }]

    const on = (server.listing?.tools ?? []).filter(({ name }) => !holding.toolsOff.includes(name))
    const tools = on.slice(0, room)
    room -= tools.length
    const crowded = `${agent.name} gets only ${tools.length} of these ${on.length} tools, as an agent has at most ${serverLimits.toolsPerAgent} from servers. Switch some off.`
    return [{ server, tools, withheld: tools.length < on.length ? crowded : null }]
  })
}

export function createToolsOf(
  needs: ProcessNeeds,
  records: ServerRecords,
  sessions: Sessions,
): (actor: Actor) => Tool[] {
  const made = new Map<string, { key: string; tools: Tool[] }>()

  /** The server as it stands now, since a call may have waited long for a person. */
  function stillGiven(actor: Actor, { id, name }: Server, tool: string): Server {
    const share = sharesOf(records, actor).find(({ server }) => server.id === id)
    if (share?.tools.some((each) => each.name === tool)) return share.server
    throw new CroftError('forbidden', `${actor.agent.name} no longer has that tool of "${name}".`)
  }

  function toolOf(
    server: Server,
    { name: tool, description, parameters }: ListedTool,
  ): Tool<Record<string, unknown>> {
    return {
      name: offeredName(server.name, tool),
      description: description || `A tool of the server "${server.name}".`,
      parameters,
      isRemote: server.definition.type !== 'stdio',
      // The server checks the arguments. Its schema's patterns are never run here.
      input: z.record(z.string(), z.unknown()).default({}),

      async plan(input, actor) {
        await fenceArguments(needs, actor, input)
        return {
          summary: `Use ${excerpt(tool, 60)} of ${server.name}`,
          effects: [{ kind: 'server_tool', serverId: server.id, server: server.name, tool }],
          governed: { kind: 'tool', words: textsIn(input).join('\n'), mendable: 'all' },
          run: async (signal) =>
            sessions.call(stillGiven(actor, server, tool), actor.caller, { tool, input, signal }),
        }
      },
    }
  }

  return (actor) => {
    const shares = sharesOf(records, actor)
    const key = JSON.stringify(
      shares.map(({ server, tools }) => [server.id, server.name, server.definition.type, tools]),
    )
    const earlier = made.get(actor.caller.agent.id)
    if (earlier?.key === key) return earlier.tools

    const all = shares.flatMap(({ server, tools }) => tools.map((tool) => toolOf(server, tool)))
    // A server could name one tool after another's digest.
    const tools = all.filter(({ name }, at) => all.findIndex((each) => each.name === name) === at)
    made.set(actor.caller.agent.id, { key, tools })
    return tools
  }
}
