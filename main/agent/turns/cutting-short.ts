import {
  type Block,
  type CroftError,
  type Draft,
  type Ruling,
  spokenText,
} from '../../contract/index.ts'
import type { NewMessage, Thread, Turn } from '../../records/conversations/index.ts'
import { dropCalls } from './delivery.ts'
import { withdrawEscalation } from './escalations.ts'
import { abandonmentOf, gateNotice, letsThrough, replyAction, worthKeeping } from './gating.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'

/** Someone who has pressed Stop should not sit through a slow check. */
const patienceMs = 3000

/** What is stored of a reply that was being written when its turn was stopped or failed. */
export async function keptOfDraft(
  needs: TurnNeeds,
  live: LiveTurn,
  how: 'stopped' | 'failed',
): Promise<NewMessage[]> {
  const { turn, draft, model, isWithheld } = live
  if (!draft) return []
  if (isWithheld) return [gateNotice({ response: 'cut' })]

  const usage = needs.meter.ofTurn(turn.id)
  const reply = { role: 'assistant' as const, blocks: blocksOf(draft), cutShort: how, model, usage }
  if (draft.text.trim() === '') return [reply]

  const ruling = await rulingOn(needs, turn.thread, draft.text)
  if (ruling && letsThrough(ruling)) return [{ ...reply, ruling: worthKeeping(live, ruling) }]
  return [gateNotice({ response: 'cut', ruling, held: { text: draft.text, calls: [] } })]
}

/** Undefined if the gate gave none. The turn has to end all the same, and the words stay unchecked. */
async function rulingOn(
  needs: TurnNeeds,
  thread: Thread,
  text: string,
): Promise<Ruling | undefined> {
  const signal = AbortSignal.timeout(patienceMs)
  try {
    const action = { ...replyAction(needs, thread, text), summary: 'Unfinished reply' }
    return await needs.gate.rule(action, signal)
  } catch (error) {
    if (!signal.aborted) needs.log.failure('checking an unfinished reply', error)
    return undefined
  }
}

/**
 * Ends a turn early and leaves the record whole: `last` stored, every call answered, no question
 * open, and no typed message left in the queue.
 */
export function cutShort(
  needs: TurnNeeds,
  turn: Turn,
  last: NewMessage[],
  cause?: CroftError,
): void {
  const { messages, turns } = needs.conversations
  const { thread } = turn

  needs.store.transaction(() => {
    dropCalls(needs, thread)
    withdrawEscalation(needs, thread)
    for (const message of last) messages.add(thread, message)

    const abandonment = abandonmentOf(needs, thread)
    messages.joinQueued(thread)
    if (abandonment) messages.joinWakes(thread)

    const error = (abandonment ?? cause)?.toJSON()
    if (error) messages.add(thread, { role: 'notice', blocks: [{ type: 'notice', error }] })
    const reply = last.find(({ role }) => role === 'assistant')
    const state = error ? 'failed' : 'stopped'
    turns.mark(turn, { state, reply: reply && spokenText(reply.blocks), error })
  })
}

function blocksOf({ reasoning, text }: Draft): Block[] {
  const blocks: Block[] = reasoning ? [{ type: 'reasoning', text: reasoning }] : []
  return text ? [...blocks, { type: 'text', text }] : blocks
}
