import { type CompactedView, isStillOpen, type Strategy } from '../../contract/index.ts'
import type { Placed, Thread } from '../../records/conversations/index.ts'
import { applyView, projectMessages, tokensInMessages, wholeView } from '../context/index.ts'
import type { CompactionNeeds } from './needs.ts'
import { planView } from './strategies.ts'

/** A conversation as it stands. `inForce` is where its newest compaction lies, or 0. */
export interface Standing {
  thread: Thread
  placed: Placed[]
  view: CompactedView
  inForce: number
  previous: number | undefined
}

export function standingOf(needs: CompactionNeeds, thread: Thread): Standing {
  const { position = 0, block } = needs.conversations.messages.compaction(thread) ?? {}
  const placed = needs.conversations.messages.range(thread, 1)
  return {
    thread,
    placed,
    view: block?.view ?? wholeView,
    inForce: position,
    previous: block?.previous,
  }
}

export function planned(
  needs: CompactionNeeds,
  strategy: Strategy,
  { thread, placed, view }: Standing,
): CompactedView {
  const isTurnOpen = isStillOpen(needs.conversations.turns.latest(thread)?.state)
  return planView(strategy, placed, view, isTurnOpen)
}

export function tokensInView(placed: Placed[], view: CompactedView): number {
  return tokensInMessages(projectMessages(applyView(placed, view)))
}
