import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { CroftError, type Saving, type Strategy, strategyWords } from '../../contract/index.ts'
import type { Tool } from '../../guards/pipeline/index.ts'
import type { Thread } from '../../records/conversations/index.ts'
import { pressureOf, wholeView } from '../context/index.ts'
import { actorIn, type CompactionNeeds } from './needs.ts'
import { record, withRecord } from './recording.ts'
import { preview, roomIn } from './room.ts'
import { planned, standingOf, tokensInView } from './standing.ts'
import { asksModel } from './strategies.ts'
import { createRoomTool } from './tool.ts'

export interface Compaction extends Lifecycle {
  handlers: Handlers<`conversations.${'room' | 'compact' | 'undoCompaction'}`>
  tool: Tool
}

/** Changes what later prompts are made from. The stored conversation only ever grows. */
export function createCompaction(needs: CompactionNeeds): Compaction {
  const { conversations } = needs
  const closing = new AbortController()

  async function compact(
    thread: Thread,
    strategy: Strategy,
    by: string,
    signal: AbortSignal,
  ): Promise<Saving> {
    const standing = standingOf(needs, thread)
    const tokensBefore = tokensInView(standing.placed, standing.view)
    let view = planned(needs, strategy, standing)
    const hasUnread = view.from > (view.carried?.until ?? 0)
    if (asksModel(strategy) && hasUnread)
      view = await withRecord(needs, strategy, standing, view, signal)

    const tokensAfter = tokensInView(standing.placed, view)
    // A record of what an earlier cut left out saves nothing, and is wanted all the same.
    const bringsBack = view.carried !== standing.view.carried && view.from === standing.view.from
    if (tokensAfter >= tokensBefore && !bringsBack)
      return { tokensBefore, tokensAfter: tokensBefore }

    const text = `${by} made room in the conversation: ${strategyWords[strategy].title} (${strategy}).`
    return record(
      needs,
      standing,
      { tokensBefore, tokensAfter },
      { text, view, previous: standing.inForce },
    )
  }

  function undo(thread: Thread, by: string): Promise<Saving> {
    const standing = standingOf(needs, thread)
    const { placed, previous } = standing
    if (previous === undefined)
      throw new CroftError('not_found', 'That conversation has no compaction to undo.')

    const earlier = placed
      .find(({ position }) => position === previous)
      ?.blocks.find((block) => block.type === 'compaction')
    const view = earlier?.view ?? wholeView
    const saving = {
      tokensBefore: tokensInView(placed, standing.view),
      tokensAfter: tokensInView(placed, view),
    }
    return record(needs, standing, saving, {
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
      preview: (id) => preview(needs, standingOf(needs, conversations.byId(id))),
      compact(id, strategy, signal) {
        const thread = conversations.byId(id)
        return compact(thread, strategy, actorIn(needs, thread).agent.name, signal)
      },
    }),

    handlers: {
      async 'conversations.room'({ id }, caller) {
        const thread = conversations.find(caller, id)
        const { window, fixed } = await roomIn(needs, thread)
        const standing = standingOf(needs, thread)
        const previewed = preview(needs, standing)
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
