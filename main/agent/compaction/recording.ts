import { toCroftError } from '../../base/failures.ts'
import {
  type CompactedView,
  type CompactionBlock,
  CroftError,
  type Saving,
} from '../../contract/index.ts'
import { pressureOf, withoutForgotten } from '../context/index.ts'
import { askOutsideTurns } from '../turns/index.ts'
import { writeAuditNote } from './audit-notes.ts'
import { type Ask, carryOver } from './carrying.ts'
import { actorIn, type CompactionNeeds } from './needs.ts'
import { roomIn } from './room.ts'
import type { Standing } from './standing.ts'

/** It reads what an earlier cut left out unread, too. */
export async function withRecord(
  needs: CompactionNeeds,
  strategy: 'sliding_reflect' | 'summary',
  { thread, placed }: Standing,
  view: CompactedView,
  signal: AbortSignal,
): Promise<CompactedView> {
  const actor = actorIn(needs, thread)
  const { caller } = actor
  const background = needs.router.background(actor)?.provider
  const provider = background ?? needs.router.replies(actor)[0]?.provider
  const ask: Ask = async (request) =>
    (
      await askOutsideTurns(
        needs,
        { caller, model: background?.id, request, purpose: 'background' },
        signal,
      )
    ).completion

  const since = view.carried?.until ?? 0
  const evicted = placed.filter(({ position }) => position >= since && position < view.from)
  try {
    const window = provider ? await needs.models.windows.current(provider, signal) : null
    const stretch = {
      strategy,
      messages: withoutForgotten(evicted, needs.door.screenFor(caller)),
      earlier: view.carried?.text,
      window,
    }
    return { ...view, carried: { text: await carryOver(stretch, ask), until: view.from } }
  } catch (cause) {
    const { code, message, remedy } = signal.aborted
      ? new CroftError('interrupted', 'It was stopped.')
      : toCroftError(cause)
    throw new CroftError(code, `No room was made, and nothing was left out. ${message}`, {
      remedy,
      cause,
    })
  }
}

/** Stores a compaction, after its line in the agent's audit note. */
export async function record(
  needs: CompactionNeeds,
  { thread, inForce }: Standing,
  saving: Saving,
  block: Omit<CompactionBlock, 'type'>,
): Promise<Saving> {
  const { conversations } = needs

  function requireUnchanged(): void {
    if (
      conversations.titleOf(thread) === undefined &&
      conversations.messages.range(thread, 1, 2).length === 0
    )
      throw new CroftError('not_found', 'The conversation was deleted meanwhile.')
    if ((conversations.messages.compaction(thread)?.position ?? 0) !== inForce)
      throw new CroftError('revision_conflict', 'Room was made in that conversation meanwhile.')
  }

  requireUnchanged()
  const figures = [saving.tokensBefore, saving.tokensAfter].map((tokens) =>
    tokens.toLocaleString('en'),
  )
  const text = `${block.text} It went from about ${figures.join(' to ')} tokens, and stays stored whole.`
  const { window, fixed } = await roomIn(needs, thread)
  await writeAuditNote(needs.door, actorIn(needs, thread).caller, {
    at: needs.clock.now(),
    conversationId: thread.id,
    line: text,
  })

  requireUnchanged()
  const pressure = pressureOf(fixed + saving.tokensAfter, window)
  conversations.messages.add(thread, {
    role: 'notice',
    blocks: [{ type: 'compaction', ...block, text }],
    pressure,
  })
  return saving
}
