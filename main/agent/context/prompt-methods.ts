import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import type { Clock } from '../../base/clock.ts'
import { sum } from '../../base/sums.ts'
import { plural } from '../../base/text.ts'
import {
  CroftError,
  type PromptBuilder,
  type PromptPart,
  type PromptPreset,
} from '../../contract/index.ts'
import type { Actor } from '../../guards/pipeline/index.ts'
import { costOf, type Models } from '../../models/index.ts'
import type { Conversations } from '../../records/conversations/index.ts'
import type { Door } from '../../records/vault/index.ts'
import { automatic, builders, presets } from './builders.ts'
import type { Composer, Prompt } from './prompt.ts'
import { createRecaller, type RecallingNeeds } from './recalling.ts'
import { tokensIn, tokensInMessage, tokensInTool } from './tokens.ts'
import { readInView } from './view.ts'

interface PromptNeeds extends RecallingNeeds {
  clock: Clock
  compose: Composer
  models: Models
  door: Door
  conversations: Conversations
  narrow: (caller: Caller, agentName: string) => AgentCaller
  actorOf: (caller: AgentCaller) => Actor
}

export function createPromptMethods(needs: PromptNeeds): Handlers<`prompts.${string}`> {
  const { models, conversations } = needs

  function messagesOf(caller: AgentCaller, conversationId: string, window: number | null) {
    const thread = conversations.find(caller, conversationId)
    if (thread.agentId === caller.agent.id)
      return readInView(conversations.messages, thread, window, needs.door.screenFor(caller))
    throw new CroftError('not_found', `${caller.agent.name} has no such conversation.`)
  }

  return {
    'prompts.choices': () => ({
      builders: [{ id: 'auto', ...automatic }, ...listed<PromptBuilder>(builders)],
      presets: listed<PromptPreset>(presets),
    }),

    // It composes with the same code as a turn does, so it cannot show what would not be sent.
    async 'prompts.view'(input, person) {
      const actor = needs.actorOf(needs.narrow(person, input.agent))
      const { builder = actor.agent.promptBuilder, preset = actor.agent.promptPreset } = input
      const provider = models.choose(person, input.providerId ?? actor.agent.providerId)
      const window = models.windows.known(provider)
      const { conversationId } = input

      const prompt = await needs.compose({
        actor: {
          ...actor,
          agent: { ...actor.agent, promptBuilder: builder, promptPreset: preset },
        },
        provider,
        window,
        ...(conversationId === undefined
          ? { stored: [] }
          : messagesOf(actor.caller, conversationId, window)),
        conversationId,
        recaller: conversationId === undefined ? undefined : createRecaller(needs, conversationId),
        now: needs.clock.now(),
      })

      const parts = partsOf(prompt).map((part) => ({
        ...part,
        cost: costOf(provider.price, { input: part.tokens }),
      }))
      const tokens = sum(parts, (part) => part.tokens)
      const cost = costOf(provider.price, { input: tokens })
      return {
        provider: provider.name,
        builder: prompt.builder,
        preset,
        window,
        tokens,
        cost,
        parts,
        fitting: prompt.fitting,
      }
    },
  }
}

function listed<Id extends string>(table: Record<Id, { title: string; summary: string }>) {
  return (Object.keys(table) as Id[]).map((id) => ({
    id,
    title: table[id].title,
    summary: table[id].summary,
  }))
}

function partsOf(prompt: Prompt): Omit<PromptPart, 'cost'>[] {
  const { identity, facts, request, conversation } = prompt
  const parts: Omit<PromptPart, 'cost'>[] = [
    ...identity.sections.map((section) => ({ ...section, tokens: tokensIn(section.text) })),
    { kind: 'facts', label: 'Facts of the request', text: facts, tokens: tokensIn(facts) },
    ...recalledPart(prompt),
    ...request.tools.map((tool) => ({
      kind: 'tool' as const,
      label: tool.name,
      text: JSON.stringify(tool, null, 2),
      tokens: tokensInTool(tool),
    })),
  ]
  if (conversation.length === 0) return parts

  const label = plural(conversation.length, 'message')
  return [...parts, { kind: 'conversation', label, tokens: sum(conversation, tokensInMessage) }]
}

function recalledPart({ recalled: { hits, text, failure } }: Prompt): Omit<PromptPart, 'cost'>[] {
  const label = failure
    ? 'Memory could not be searched in full'
    : `${plural(hits.length, 'passage')} for the latest message`
  return text === '' ? [] : [{ kind: 'recalled', label, text, tokens: tokensIn(text) }]
}
