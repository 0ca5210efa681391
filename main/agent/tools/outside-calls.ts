import { type AgentCaller, type Handlers, requireAgent } from '../../base/caller.ts'
import { excerpt } from '../../base/text.ts'
import {
  type Actor,
  offeredTo,
  parametersOf,
  type Pipeline,
  textOf,
  type Tool,
} from '../../guards/pipeline/index.ts'

interface OutsideCallNeeds {
  pipeline: Pipeline
  toolsOf: (actor: Actor) => Tool[]
  actorOf: (caller: AgentCaller) => Actor
}

/** Tools for a program that has an agent's rights, such as an MCP client. A tool joins by `overMcp`. */
export function createOutsideCalls(needs: OutsideCallNeeds): Handlers<`tools.${string}`> {
  const { pipeline } = needs

  return {
    'tools.list'(_input, caller) {
      const actor = needs.actorOf(requireAgent(caller))
      const tools = offeredTo(actor, needs.toolsOf(actor)).filter(({ overMcp }) => overMcp)
      return {
        tools: tools.map((tool) => ({
          name: tool.name,
          description: tool.description,
          inputSchema: parametersOf(tool),
        })),
      }
    },

    async 'tools.call'({ name, input, client = '', waitSeconds }, caller) {
      const via = excerpt(client, 40) || 'MCP'
      const attempt = { caller: requireAgent(caller), name, input, via, origin: undefined }
      const first = await pipeline.submit(attempt)
      const result =
        first.status === 'waiting'
          ? ((await pipeline.outcomeOf(first, waitSeconds * 1000)) ?? first)
          : first

      if (result.status === 'waiting') {
        const { inboxId } = result
        const text =
          `waiting: this needs ${caller.person.name}'s yes to the inbox item ${inboxId}. ` +
          'It will be done when they allow it. Do not repeat it.'
        return { state: 'waiting', text, inboxId }
      }
      return result.status === 'ok'
        ? { state: 'ok', text: textOf(result), images: result.output.images }
        : { state: result.status, text: textOf(result), error: result.error }
    },
  }
}
