import { CroftError, spokenText } from '../../contract/index.ts'
import type { NewMessage } from '../../records/conversations/index.ts'
import { unansweredCalls } from '../context/index.ts'
import { askModel } from './ask-model.ts'
import type { Endings } from './endings.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'

const mostToolRounds = 25

/**
 * The agent loop. It takes its place from the stored messages alone, so a turn that waits for a
 * person holds nothing in memory, and goes on by being run again.
 */
export function createLoop(needs: TurnNeeds, endings: Endings): (live: LiveTurn) => Promise<void> {
  const { store, pipeline } = needs
  const { messages, turns } = needs.conversations

  /** Returns false if one of the calls has to wait for a person. */
  async function answerCalls({ turn: { thread }, signal }: LiveTurn): Promise<boolean> {
    for (const { id: callId, name, input } of unansweredCalls(messages.sinceLastReply(thread))) {
      signal.throwIfAborted()
      const caller = needs.callerOf(thread.personId, thread.agentId)
      const origin = { conversationId: thread.id, callId }
      const { status } = await pipeline.submit({ caller, name, input, origin })
      if (status === 'waiting') return false
    }
    return true
  }

  /** Returns whether the turn is over. One transaction, so no message can slip in unanswered. */
  function saveReply({ turn }: LiveTurn, reply: NewMessage, notices: NewMessage[]): boolean {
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

  return async (live) => {
    const { turn, signal } = live
    for (let isOver = false; !isOver;) {
      const isAnswered = await answerCalls(live)
      signal.throwIfAborted()
      if (!isAnswered) {
        turns.mark(turn, { state: 'waiting' })
        return
      }
      if (turn.rounds >= mostToolRounds) throw roundLimit()

      messages.joinQueued(turn.thread)
      const reply = await askModel(needs, live)
      const notices = callsTools(reply) ? [] : await endings.noticesFor(turn)
      live.draft = null
      isOver = saveReply(live, reply, notices)
    }
  }
}

function callsTools({ blocks }: NewMessage): boolean {
  return blocks.some(({ type }) => type === 'tool_call')
}

function roundLimit(): CroftError {
  return new CroftError(
    'round_limit',
    `The turn used ${mostToolRounds} rounds of tools without finishing.`,
    {
      remedy: 'Retry to let it go on, or say what to do instead.',
    },
  )
}
