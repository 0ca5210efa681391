import type { AgentCaller } from '../../../base/caller.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { fill } from '../templates.ts'
import { parseLeafConfig } from './configs.ts'
import { jsonInReply } from './json-in-text.ts'
import type { LeafResult, LeafUse } from './leaves.ts'
import type { LeafNeeds, LeafPlan } from './needs.ts'
import type { ToolGrants } from './tool-grants.ts'

export function prepareAgent(needs: LeafNeeds, use: LeafUse, grants: ToolGrants): LeafPlan {
  const { conversations, meter } = needs
  const config = parseLeafConfig('agent', fill(use.step.config, use.scope))
  if (config.prompt.trim() === '') throw new CroftError('invalid_input', 'The prompt is empty.')

  async function run(signal: AbortSignal): Promise<LeafResult> {
    const caller = agentFor(needs, use, config.agent)
    const title = `Workflow step ${excerpt(use.path, 60)}`
    const thread = conversations.beginErrand(caller, title, {
      via: 'workflow',
      tools: config.tools ?? null,
    })
    const { state, reply, error } = await grants.during(thread, use, () =>
      needs.turns.take(thread, config.prompt, signal),
    )

    if (error) throw CroftError.from(error)
    if (state !== 'done')
      throw new CroftError('interrupted', `The turn of ${caller.agent.name} was stopped.`)

    const [text, [turn]] = [reply ?? '', conversations.turns.of(thread)]
    const object = jsonInReply(text)
    const hasObject = typeof object === 'object' && object !== null
    return {
      output: { text, ...(hasObject && { object }), conversationId: thread.id },
      cost: turn ? meter.ofTurn(turn.id).cost : null,
    }
  }

  return { input: config, effect: 'outside', summary: 'Ask an agent', work: () => ({ run }) }
}

/** An agent's rights reach only that agent, so any other is `not_found`. */
function agentFor({ agents }: LeafNeeds, { rights }: LeafUse, name?: string): AgentCaller {
  if (name !== undefined) return agents.narrow(rights.caller, name)

  const [only, ...others] = agents.each(rights.caller)
  if (only && others.length === 0) return only
  throw new CroftError('invalid_input', 'The step names no agent, and you have not exactly one.', {
    remedy: 'Name one in its config, as in agent: Fern.',
  })
}
