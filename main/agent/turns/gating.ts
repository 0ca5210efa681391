import {
  CroftError,
  type Failure,
  type GateBlock,
  type Message,
  type Ruling,
  spokenText,
} from '../../contract/index.ts'
import type { GovernedAction, Tried } from '../../guards/integrity/index.ts'
import type { NewMessage, Thread } from '../../records/conversations/index.ts'
import { gateBlockOf } from '../context/index.ts'
import { dropCalls } from './delivery.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'

// The gate's part in a turn. All that it goes by is in the stored messages, so it outlasts a restart.

interface Ruled {
  ruling: Ruling
  tried: Tried
}

export function replyAction(needs: TurnNeeds, thread: Thread, text: string): GovernedAction {
  return {
    kind: 'reply',
    caller: needs.callerOf(thread.personId, thread.agentId),
    via: needs.conversations.errandOf(thread.id)?.via ?? 'conversation',
    conversationId: thread.id,
    summary: 'Reply',
    text,
  }
}

/** Undefined for a reply without words, whose calls meet the gate in the pipeline. */
export async function ruleOnReply(
  needs: TurnNeeds,
  thread: Thread,
  { blocks, given = [], recalled = [] }: NewMessage,
  signal: AbortSignal,
): Promise<Ruled | undefined> {
  const text = spokenText(blocks)
  if (text.trim() === '') return undefined

  const tried = triedIn(needs.conversations.messages.sinceLastHeard(thread))
  const action = { ...replyAction(needs, thread, text), read: [...given, ...recalled] }
  return { ruling: await needs.gate.rule(action, signal, tried), tried }
}

/** What has been tried since the agent's words last went through, or it was last spoken to. */
export function triedIn(sinceLastHeard: Message[]): Tried {
  const passed = sinceLastHeard.findLastIndex(
    ({ role, blocks }) => role === 'assistant' && spokenText(blocks).trim() !== '',
  )
  const responses = sinceLastHeard.slice(passed + 1).map((each) => gateBlockOf(each)?.response)
  return {
    repair: responses.includes('repair'),
    reground: responses.includes('reground'),
  }
}

/** With nothing decided, a pass says nothing. The audit log has it all the same. */
export function worthKeeping(
  { isGoverned }: LiveTurn,
  ruling: Ruling | undefined,
): Ruling | undefined {
  return isGoverned || ruling?.verdict !== 'pass' ? ruling : undefined
}

export function letsThrough({ verdict }: Ruling): boolean {
  return verdict === 'pass' || verdict === 'warn'
}

/** Undefined for a reply that goes through. Nothing is tried twice, so no turn can spin. */
export function responseTo({ ruling, tried }: Ruled): GateBlock['response'] | undefined {
  const { verdict } = ruling
  if (verdict === 'pass' || verdict === 'warn') return undefined
  return (verdict === 'repair' || verdict === 'reground') && tried[verdict] ? 'escalate' : verdict
}

/** A notice, because those are never replayed, indexed, searched, shared or made into a title. */
export function gateNotice(block: Omit<GateBlock, 'type'>): NewMessage {
  return { role: 'notice', blocks: [{ type: 'gate', ...block }] }
}

/** Keeps a reply's words where a person can unfold them. Returns the notice's id. */
export function holdBack(
  { conversations }: TurnNeeds,
  thread: Thread,
  { blocks }: NewMessage,
  why: Pick<GateBlock, 'response' | 'ruling'>,
): string {
  const calls = blocks.flatMap((block) => (block.type === 'tool_call' ? block.name : []))
  const held = { text: spokenText(blocks), calls }
  return conversations.messages.add(thread, gateNotice({ ...why, held }))
}

/** Runs in the transaction that stores a call's result. The calls behind a drifted one never run. */
export function respondToCall(needs: TurnNeeds, thread: Thread, ruling: Ruling): void {
  if (ruling.verdict !== 'reground' && ruling.verdict !== 'abandon') return

  dropCalls(needs, thread)
  if (ruling.verdict === 'reground')
    needs.conversations.messages.add(thread, gateNotice({ response: 'reground', ruling }))
}

/** Set from the moment that the verdict is stored, so a stop or a crash cannot undo it. */
export function abandonmentOf(
  { conversations }: TurnNeeds,
  thread: Thread,
): CroftError | undefined {
  const ruling = conversations.messages
    .sinceLastHeard(thread)
    .flatMap(({ blocks }) => blocks)
    .map((block) => ('ruling' in block ? block.ruling : undefined))
    .find((each) => each?.verdict === 'abandon')
  if (!ruling) return undefined

  // The findings stay with the ruling, which is where an erased note's words are looked for.
  const { agent } = conversations.describe(thread)
  return new CroftError(
    'abandoned',
    `This conversation was ended, because ${agent} went against what has been decided.`,
    { remedy: 'Start a new one. A restart pack carries over what was approved.' },
  )
}

/** Why the gate ended a conversation, if it did. No turn can follow the one in which it did. */
export function endOf({ conversations }: TurnNeeds, thread: Thread): Failure | undefined {
  const error = conversations.turns.latest(thread)?.error
  return error?.code === 'abandoned' ? error : undefined
}
