import { strategies, type Strategy } from '../../contract/index.ts'
import type { Thread } from '../../records/conversations/index.ts'
import { recordTokensFor } from './carrying.ts'
import { actorIn, type CompactionNeeds } from './needs.ts'
import { planned, type Standing, tokensInView } from './standing.ts'
import { asksModel } from './strategies.ts'

interface Preview {
  tokens: number
  strategies: { strategy: Strategy; tokensAfter: number; asksModel: boolean }[]
}

/** The window of the model that replies, and what a prompt takes beside the conversation. */
export async function roomIn(
  needs: CompactionNeeds,
  thread: Thread,
): Promise<{ window: number | null; fixed: number }> {
  const actor = actorIn(needs, thread)
  const provider = needs.router.replies(actor)[0]?.provider
  const window = provider ? needs.models.windows.known(provider) : null
  if (!provider || window === null) return { window, fixed: 0 }
  const order = {
    actor,
    provider,
    window,
    stored: [],
    conversationId: thread.id,
    now: needs.clock.now(),
  }
  return { window, fixed: (await needs.compose(order)).tokens }
}

/** What each strategy would leave. It asks no model, so a record's size is a guess. */
export function preview(needs: CompactionNeeds, standing: Standing): Preview {
  const { thread, placed, view } = standing
  const tokens = tokensInView(placed, view)
  const provider = needs.router.replies(actorIn(needs, thread))[0]?.provider
  const guess = recordTokensFor(provider ? needs.models.windows.known(provider) : null) / 2

  const choices = strategies.map((strategy) => {
    const next = planned(needs, strategy, standing)
    const isWritten = asksModel(strategy) && next.from > view.from
    const left = isWritten
      ? tokensInView(placed, { ...next, carried: undefined }) + guess
      : tokensInView(placed, next)
    return {
      strategy,
      tokensAfter: Math.min(tokens, Math.round(left)),
      asksModel: asksModel(strategy),
    }
  })
  return { tokens, strategies: choices }
}
