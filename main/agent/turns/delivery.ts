import { spokenText } from '../../contract/index.ts'
import { neverRan } from '../../guards/pipeline/index.ts'
import type { NewMessage, Thread, Turn } from '../../records/conversations/index.ts'
import { resultBlock, unansweredCalls } from '../context/index.ts'
import type { TurnNeeds } from './needs.ts'

/**
 * Stores a reply that has passed the gate, or that a person has let through. Returns whether the
 * turn is over. One transaction, so no message can slip in unanswered.
 */
export function deliver(
  { store, conversations: { messages, turns } }: TurnNeeds,
  turn: Turn,
  reply: NewMessage,
  notices: NewMessage[],
): boolean {
  return store.transaction(() => {
    messages.add(turn.thread, reply)
    if (callsTools(reply)) {
      turns.countRound(turn)
      turn.rounds++
      return false
    }
    if (messages.joinQueued(turn.thread) > 0) return false

    for (const notice of notices) messages.add(turn.thread, notice)
    turns.mark(turn, { state: 'done', reply: spokenText(reply.blocks) })
    return true
  })
}

export function callsTools({ blocks }: NewMessage): boolean {
  return blocks.some(({ type }) => type === 'tool_call')
}

/** Answers the newest reply's remaining calls without running them. */
export function dropCalls({ conversations: { messages } }: TurnNeeds, thread: Thread): void {
  for (const { id, name } of unansweredCalls(messages.sinceLastReply(thread))) {
    messages.add(thread, { role: 'tool', blocks: [resultBlock(id, name, neverRan(name))] })
  }
}
