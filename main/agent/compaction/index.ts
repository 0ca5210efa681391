import type { AgentCaller, Handlers } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import {
  type CompactedView,
  type CompactionBlock,
  CroftError,
  isStillOpen,
  type Saving,
  strategies,
  type Strategy,
  strategyWords,
} from '../../contract/index.ts'
import type { Tool } from '../../guards/pipeline/index.ts'
import type { Conversations, Placed, Thread } from '../../records/conversations/index.ts'
import type { Door } from '../../records/vault/index.ts'
import {
  applyView,
  type Composer,
  pressureOf,
  projectMessages,
  tokensInMessages,
  wholeView,
  withoutForgotten,
} from '../context/index.ts'
import { askOutsideTurns, type MeteringNeeds } from '../turns/index.ts'
import { writeAuditNote } from './audit-notes.ts'
import { type Ask, carryOver, recordTokensFor } from './carrying.ts'
import { asksModel, planView } from './strategies.ts'
import { createRoomTool } from './tool.ts'

interface CompactionNeeds extends Foundation, MeteringNeeds {
  conversations: Conversations
  door: Door
  compose: Composer
  callerOf: (personId: string, agentId: string) => AgentCaller
}

export interface Compaction extends Lifecycle {
  handlers: Handlers<`conversations.${'room' | 'compact' | 'undoCompaction'}`>
  tool: Tool
}

/** A conversation as it stands. `inForce` is where its newest compaction lies, or 0. */
interface Standing {
  thread: Thread
  placed: Placed[]
  view: CompactedView
  inForce: number
  previous: number | undefined
}

/** Changes what later prompts are made from. The stored conversation only ever grows. */
export function createCompaction(needs: CompactionNeeds): Compaction {
  const { conversations, door, router, models, clock } = needs
  const { messages, turns } = conversations
  const closing = new AbortController()
  const actorOf = ({ personId, agentId }: Thread) =>
    needs.actorOf(needs.callerOf(personId, agentId))
  const tokensIn = (placed: Placed[], view: CompactedView) =>
    tokensInMessages(projectMessages(applyView(placed, view)))

  function standingOf(thread: Thread): Standing {
    const { position = 0, block } = messages.compaction(thread) ?? {}
    const placed = messages.range(thread, 1)
    return {
      thread,
      placed,
      view: block?.view ?? wholeView,
      inForce: position,
      previous: block?.previous,
    }
  }

  function planned(strategy: Strategy, { thread, placed, view }: Standing): CompactedView {
    const isTurnOpen = isStillOpen(turns.latest(thread)?.state)
    return planView(strategy, placed, view, isTurnOpen)
  }

  /** The window of the model that replies, and what a prompt takes beside the conversation. */
  async function roomIn(thread: Thread): Promise<{ window: number | null; fixed: number }> {
    const actor = actorOf(thread)
    const provider = router.replies(actor)[0]?.provider
    const window = provider ? models.windows.known(provider) : null
    if (!provider || window === null) return { window, fixed: 0 }
    const order = {
      actor,
      provider,
      window,
      stored: [],
      conversationId: thread.id,
      now: clock.now(),
    }
    return { window, fixed: (await needs.compose(order)).tokens }
  }

  function preview(standing: Standing) {
    const { thread, placed, view } = standing
    const tokens = tokensIn(placed, view)
    const provider = router.replies(actorOf(thread))[0]?.provider
    const guess = recordTokensFor(provider ? models.windows.known(provider) : null) / 2

    const choices = strategies.map((strategy) => {
      const next = planned(strategy, standing)
      const isWritten = asksModel(strategy) && next.from > view.from
      const left = isWritten
        ? tokensIn(placed, { ...next, carried: undefined }) + guess
        : tokensIn(placed, next)
      return {
        strategy,
        tokensAfter: Math.min(tokens, Math.round(left)),
        asksModel: asksModel(strategy),
      }
    })
    return { tokens, strategies: choices }
  }

  /** It reads what an earlier cut left out unread, too. */
  async function withRecord(
    strategy: 'sliding_reflect' | 'summary',
    { thread, placed }: Standing,
    view: CompactedView,
    signal: AbortSignal,
  ): Promise<CompactedView> {
    const actor = actorOf(thread)
    const { caller } = actor
    const background = router.background(actor)?.provider
    const provider = background ?? router.replies(actor)[0]?.provider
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
      const window = provider ? await models.windows.current(provider, signal) : null
      const stretch = {
        strategy,
        messages: withoutForgotten(evicted, door.screenFor(caller)),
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

  async function record(
    { thread, inForce }: Standing,
    saving: Saving,
    block: Omit<CompactionBlock, 'type'>,
  ): Promise<Saving> {
    function requireUnchanged(): void {
      if (conversations.titleOf(thread) === undefined && messages.range(thread, 1, 2).length === 0)
        throw new CroftError('not_found', 'The conversation was deleted meanwhile.')
      if ((messages.compaction(thread)?.position ?? 0) !== inForce)
        throw new CroftError('revision_conflict', 'Room was made in that conversation meanwhile.')
    }

    requireUnchanged()
    const figures = [saving.tokensBefore, saving.tokensAfter].map((tokens) =>
      tokens.toLocaleString('en'),
    )
    const text = `${block.text} It went from about ${figures.join(' to ')} tokens, and stays stored whole.`
    const { window, fixed } = await roomIn(thread)
    await writeAuditNote(door, actorOf(thread).caller, {
      at: clock.now(),
      conversationId: thread.id,
      line: text,
    })

    requireUnchanged()
    const pressure = pressureOf(fixed + saving.tokensAfter, window)
    messages.add(thread, {
      role: 'notice',
      blocks: [{ type: 'compaction', ...block, text }],
      pressure,
    })
    return saving
  }

  async function compact(
    thread: Thread,
    strategy: Strategy,
    by: string,
    signal: AbortSignal,
  ): Promise<Saving> {
    const standing = standingOf(thread)
    const tokensBefore = tokensIn(standing.placed, standing.view)
    let view = planned(strategy, standing)
    const hasUnread = view.from > (view.carried?.until ?? 0)
    if (asksModel(strategy) && hasUnread) view = await withRecord(strategy, standing, view, signal)

    const tokensAfter = tokensIn(standing.placed, view)
    // A record of what an earlier cut left out saves nothing, and is wanted all the same.
    const bringsBack = view.carried !== standing.view.carried && view.from === standing.view.from
    if (tokensAfter >= tokensBefore && !bringsBack)
      return { tokensBefore, tokensAfter: tokensBefore }

    const text = `${by} made room in the conversation: ${strategyWords[strategy].title} (${strategy}).`
    return record(
      standing,
      { tokensBefore, tokensAfter },
      { text, view, previous: standing.inForce },
    )
  }

  function undo(thread: Thread, by: string): Promise<Saving> {
    const standing = standingOf(thread)
    const { placed, previous } = standing
    if (previous === undefined)
      throw new CroftError('not_found', 'That conversation has no compaction to undo.')

    const earlier = placed
      .find(({ position }) => position === previous)
      ?.blocks.find((block) => block.type === 'compaction')
    const view = earlier?.view ?? wholeView
    const saving = {
      tokensBefore: tokensIn(placed, standing.view),
      tokensAfter: tokensIn(placed, view),
    }
    return record(standing, saving, {
      text: `${by} undid a compaction of the conversation.`,
      view,
      previous: earlier?.previous,
    })
  }

  return {
    close() {
      closing.abort()
      return Promise.resolve()
    },

    tool: createRoomTool({
      preview: (id) => preview(standingOf(conversations.byId(id))),
      compact(id, strategy, signal) {
        const thread = conversations.byId(id)
        return compact(thread, strategy, actorOf(thread).agent.name, signal)
      },
    }),

    handlers: {
      async 'conversations.room'({ id }, caller) {
        const thread = conversations.find(caller, id)
        const { window, fixed } = await roomIn(thread)
        const standing = standingOf(thread)
        const previewed = preview(standing)
        const pressure = pressureOf(fixed + previewed.tokens, window) ?? null
        return { ...previewed, pressure, window, canUndo: standing.previous !== undefined }
      },

      'conversations.compact': ({ id, strategy }, caller) =>
        compact(conversations.find(caller, id), strategy, caller.person.name, closing.signal),

      'conversations.undoCompaction': ({ id }, caller) =>
        undo(conversations.find(caller, id), caller.person.name),
    },
  }
}
