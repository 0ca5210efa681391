import {
  type Block,
  isStillOpen,
  type Message,
  spokenText,
  type ToolCallBlock,
  type ToolResultBlock,
  type TurnState,
} from '../../../main/contract/index.ts'
import { type Transcript } from './transcript.ts'

/** A tool call and its result. Until the result comes, it stands as its turn does. */
export interface Step {
  type: 'step'
  name: string
  input: unknown
  status: ToolResultBlock['status'] | 'running' | 'waiting'
  result: ToolResultBlock | undefined
}

export type Part = Exclude<Block, ToolCallBlock | ToolResultBlock> | Step

export interface Row {
  message: Message
  parts: Part[]
  /** Still being written. */
  isDraft: boolean
  /** The first of the messages that answer a person. */
  opensReply: boolean
  /** The last of them, once the turn has moved on or ended. */
  closesReply: boolean
  /** On the row that closes a reply: the earlier steps of that reply that did not work. */
  troubles: Step[]
}

type Drawn = Pick<Transcript, 'messages' | 'draft' | 'state' | 'updatedAt'>

/** How many of the messages have rows that nothing later can change: all up to a finished reply. */
export function countSettled(messages: Message[]): number {
  const isReply = (message: Message | undefined) =>
    message?.role === 'assistant' && message.blocks.every(({ type }) => type !== 'tool_call')
  const next = messages.findLastIndex(
    (message, index) =>
      message.role === 'user' &&
      !message.queued &&
      textOf(message).trim() !== '' &&
      isReply(messages[index - 1]),
  )
  return Math.max(next, 0)
}

/** What the transcript draws: results folded into their calls, and the draft before what is queued. */
export function rowsOf({ messages, draft, state, updatedAt }: Drawn): Row[] {
  const rows: Row[] = []
  const unanswered = new Map<string, Step>()

  function add(message: Message, isDraft = false): void {
    // Some servers use one call id in every round, so a result belongs to the latest call.
    if (message.role === 'assistant') unanswered.clear()

    const parts = message.blocks.flatMap((block) => partsOf(block, unanswered))
    if (parts.length === 0 && !message.cutShort) return
    rows.push({ message, parts, isDraft, opensReply: false, closesReply: false, troubles: [] })
  }

  for (const message of messages) if (!message.queued) add(message)
  markStepInHand(unanswered, state)

  if (draft) {
    const blocks: Block[] = [
      { type: 'reasoning', text: draft.reasoning },
      { type: 'text', text: draft.text },
    ]
    add({ id: draft.id, role: 'assistant', at: updatedAt, blocks }, true)
  }
  markReplies(rows, state)

  for (const message of messages) if (message.queued) add(message)
  return rows
}

function partsOf(block: Block, unanswered: Map<string, Step>): Part[] {
  if (block.type === 'tool_call') {
    const { name, input } = block
    const step: Step = { type: 'step', name, input, status: 'interrupted', result: undefined }
    unanswered.set(block.id, step)
    return [step]
  }

  if (block.type === 'tool_result') {
    const outcome = { status: block.status, result: block }
    const step = unanswered.get(block.callId)
    if (!step) return [{ type: 'step', name: block.name, input: undefined, ...outcome }]

    Object.assign(step, outcome)
    unanswered.delete(block.callId)
    return []
  }

  return 'text' in block && block.text.trim() === '' ? [] : [block]
}

function markStepInHand(unanswered: Map<string, Step>, state: TurnState | null): void {
  if (state !== 'running' && state !== 'waiting') return
  for (const step of unanswered.values()) step.status = state
}

function markReplies(rows: Row[], state: TurnState | null): void {
  const replies: Row[][] = [[]]
  for (const row of rows) {
    if (row.message.role === 'user') replies.push([])
    else if (row.message.role !== 'notice') replies.at(-1)?.push(row)
  }

  for (const reply of replies) {
    const [first, last] = [reply[0], reply.at(-1)]
    if (!first || !last) continue

    first.opensReply = true
    last.closesReply = !(isStillOpen(state) && reply === replies.at(-1))
    last.troubles = reply.slice(0, -1).flatMap(({ parts }) => parts.filter(isTrouble))
  }
}

function isTrouble(part: Part): part is Step {
  return part.type === 'step' && ['failed', 'refused', 'interrupted'].includes(part.status)
}

export function textOf({ blocks }: Message): string {
  return spokenText(blocks)
}
