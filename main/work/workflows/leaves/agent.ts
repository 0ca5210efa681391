import type { AgentCaller } from '../../../base/caller.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type TurnOutcome } from '../../../contract/index.ts'
import type { Thread } from '../../../records/conversations/index.ts'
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
    const thread = conversations.createForStep(caller, { title, tools: config.tools ?? null })
    const { state, reply, error } = await grants.during(thread, use, () =>
      takeTurn(needs, thread, config.prompt, signal),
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

/** Resolves when the turn has ended, however long it waits for a person on the way. */
async function takeTurn(
  { turns, events, callerOf }: LeafNeeds,
  { id, personId, agentId }: Thread,
  text: string,
  signal: AbortSignal,
): Promise<TurnOutcome> {
  const caller = callerOf(personId, agentId)
  const over = Promise.withResolvers<undefined>()
  const end = () => over.resolve(undefined)
  const unsubscribe = events.subscribe(personId, (event) => {
    if (event.type !== 'turn.changed' || event.conversationId !== id) return
    if (event.state !== 'running' && event.state !== 'waiting') end()
  })
  signal.addEventListener('abort', end)

  try {
    await turns.handlers['conversations.send']({ id, text }, caller)
    if (!signal.aborted) await over.promise
    if (signal.aborted) await turns.handlers['conversations.stop']({ id }, caller)
    signal.throwIfAborted()
    return await turns.handlers['conversations.wait']({ id }, caller)
  } finally {
    unsubscribe()
    signal.removeEventListener('abort', end)
  }
}
