import { sum } from '../../base/sums.ts'
import { plural } from '../../base/text.ts'
import {
  allOf,
  CroftError,
  type Message,
  type PromptBuilder,
  type Provider,
} from '../../contract/index.ts'
import type { Governed } from '../../guards/integrity/index.ts'
import { type Actor, offeredTo, parametersOf, type Tool } from '../../guards/pipeline/index.ts'
import type { ModelMessage, ModelRequest, ToolOffer } from '../../models/index.ts'
import type { Door } from '../../records/vault/index.ts'
import { type Builder, builderFor, builders, presets } from './builders.ts'
import { isOutOfForce } from './decided.ts'
import { principalFacts, surfacedIn, triggerOf } from './facts.ts'
import { essentialTokens, fitMessages } from './fitting.ts'
import { type Identity, loadIdentity } from './identity.ts'
import { pressureOf, roomTool, warningOn } from './pressure.ts'
import { type Quotation, quote } from './quotations.ts'
import type { Recaller } from './recalling.ts'
import { projectMessages, withoutCalls } from './replay.ts'
import { tokensIn, tokensInMessages, tokensInTool } from './tokens.ts'
import { withoutForgotten } from './withholding.ts'

export interface PromptOrder {
  actor: Actor
  provider: Provider
  /** Null when unknown: nothing is then cut until a server objects. */
  window: number | null
  stored: Message[]
  /** Whether earlier messages were not read, since they could not fit. */
  isPartial?: boolean
  /** The conversation, where it may have other tools than the agent's usual ones. */
  conversationId?: string
  /** Without it, nothing is recalled. */
  recaller?: Recaller
  now: Date
}

export interface Prompt {
  request: ModelRequest
  builder: PromptBuilder
  identity: Identity
  facts: string
  recalled: Quotation
  /** The conversation as it is sent, without the facts and what was recalled. */
  conversation: ModelMessage[]
  /** What was cut to make it fit, as a sentence for a person. */
  fitting: string | undefined
  /** What it would take with nothing cut to fit and nothing recalled, and that over the window. */
  tokens: number
  pressure: number | undefined
}

export type Composer = (order: PromptOrder) => Promise<Prompt>

const defaults = {
  /** Bounds the identity for a model whose window nobody knows. */
  unknownWindow: 32_000,
  replyShare: 0.2,
  mostReplyTokens: 8192,
  toolsShare: 0.4,
  recalledShare: 0.25,
  /** A fixed allowance, so that the identity does not change with the length of the date. */
  factsTokens: 150,
}

export function createComposer(
  door: Door,
  toolsOf: (actor: Actor, conversationId?: string) => Tool[],
  governed: Pick<Governed, 'inForce'>,
): Composer {
  const offers = new WeakMap<Tool, ToolOffer>()

  function offerOf(tool: Tool): ToolOffer {
    const offer = offers.get(tool) ?? toOffer(tool)
    offers.set(tool, offer)
    return offer
  }

  function wantedBy({ actor, provider, conversationId }: PromptOrder): Tool[] {
    return provider.tools ? offeredTo(actor, toolsOf(actor, conversationId)) : []
  }

  /** In a small window the last tools give way. The door is first, and always stays. */
  function toolsFor(wanted: Tool[], builder: Builder, window: number): Tool[] {
    const chosen = wanted.filter((tool) => isOffered(tool, builder))
    while (
      chosen.length > 1 &&
      sum(chosen.map(offerOf), tokensInTool) > window * defaults.toolsShare
    )
      chosen.pop()
    return chosen
  }

  return async (order) => {
    const { actor, provider, window, stored, now } = order
    const builderId = builderFor(actor.agent.promptBuilder, provider, window)
    const builder = builders[builderId]

    const size = window ?? defaults.unknownWindow
    const wanted = wantedBy(order)
    const tools = toolsFor(wanted, builder, size)
    const offered = tools.map(offerOf)
    const usable = size - Math.min(size * defaults.replyShare, defaults.mostReplyTokens)
    const room = usable - sum(offered, tokensInTool)
    const identity = await loadIdentity(door, actor, {
      preset: presets[actor.agent.promptPreset],
      withShared: builder.household,
      tools,
      room: room - defaults.factsTokens,
      canons: await governed.inForce(actor.caller),
    })
    const text = identity.sections.map((section) => section.text).join('\n\n')
    const replayed = projectMessages(withoutForgotten(stored, door.screenFor(actor.caller)))
    const projected = provider.tools ? replayed : withoutCalls(replayed)

    const tokens =
      tokensIn(text) +
      defaults.factsTokens +
      sum(offered, tokensInTool) +
      tokensInMessages(projected)
    const pressure = pressureOf(tokens, window)
    const remedy = wanted.find(({ name }) => name === roomTool)
    const warning = warningOn(pressure, remedy !== undefined)
    if (warning && remedy && !tools.includes(remedy)) offered.push(offerOf(remedy))

    const facts = principalFacts(actor, {
      trigger: triggerOf(stored),
      now,
      household: builder.household,
      lagging: door.replicas.lagging(actor.caller),
      remarks: [...surfacedIn(stored), ...(warning ? [warning] : [])],
    })
    const left =
      window === null ? Infinity : usable - sum(offered, tokensInTool) - tokensIn(text + facts)
    const spare = Math.min(room * defaults.recalledShare, left - essentialTokens(projected))
    const recalled = await recallFor(door, order, identity, spare)
    const fitted = fitMessages(projected, left - tokensIn(recalled.text), order.isPartial)
    if (!fitted) throw doesNotFit(order, size)

    const { messages, steps } = fitted
    const passing = [facts, recalled.text].filter(Boolean).join('\n\n')
    const placed = builder.factsComeLast(provider)
      ? { facts: '', messages: withFacts(messages, passing) }
      : { facts: passing, messages }
    return {
      request: { identity: text, tools: offered, ...placed },
      tokens,
      pressure,
      builder: builderId,
      identity,
      facts,
      recalled,
      conversation: messages,
      fitting: steps.length > 0 ? accountOf(steps, provider, size) : undefined,
    }
  }
}

async function recallFor(
  door: Door,
  { recaller, actor, stored }: PromptOrder,
  { given, decided }: Identity,
  tokens: number,
): Promise<Quotation> {
  const carried = [...given.filter(({ as }) => as === 'text').map(({ id }) => id), ...decided]
  const found = recaller ? await recaller({ actor, stored, carried }) : { hits: [] }
  return quote({ ...found, hits: found.hits.filter((hit) => !isOutOfForce(door, hit)) }, tokens)
}

/** A tool that no toggle governs was given to this agent by name, so only a guest goes without. */
function isOffered({ name, offeredWith }: Tool, builder: Builder): boolean {
  return offeredWith ? (builder.tools?.includes(name) ?? true) : builder.household
}

function toOffer(tool: Tool): ToolOffer {
  return { name: tool.name, description: tool.description, parameters: parametersOf(tool) }
}

function withFacts(messages: ModelMessage[], facts: string): ModelMessage[] {
  const newest = messages.findLast(({ role }) => role === 'user')
  return messages.map((message) =>
    message === newest && message.role === 'user'
      ? { role: 'user', blocks: [{ type: 'text', text: facts }, ...message.blocks] }
      : message,
  )
}

function accountOf(steps: string[], { name }: Provider, window: number): string {
  return (
    `To fit the window of "${name}" (taken as ${plural(window, 'token')}), Croft ` +
    `${allOf(steps)}. The stored conversation is whole.`
  )
}

function doesNotFit({ actor, provider }: PromptOrder, window: number): CroftError {
  return new CroftError(
    'context_overflow',
    `${actor.agent.name}'s voice, instructions and tools leave no room for the conversation in ` +
      `the window of "${provider.name}" (${plural(window, 'token')}).`,
    { remedy: 'Give the model a larger window, choose another, or shorten those notes.' },
  )
}
