import { CroftError } from '../../contract/index.ts'
import type { Turn } from '../../records/conversations/index.ts'
import { unansweredCalls } from '../context/index.ts'
import { askModel } from './ask-model.ts'
import { callsTools, deliver } from './delivery.ts'
import type { Endings } from './endings.ts'
import { escalate } from './escalations.ts'
import {
  abandonmentOf,
  holdBack,
  responseTo,
  ruleOnReply,
  triedIn,
  worthKeeping,
} from './gating.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'

const mostToolRounds = 25

/**
 * The agent loop. It takes its place from the stored messages alone, so a turn that waits for a
 * person holds nothing in memory, and goes on by being run again.
 */
export function createLoop(
  needs: TurnNeeds,
  endings: Endings,
  onRound: (turn: Turn) => void,
): (live: LiveTurn) => Promise<void> {
  const { pipeline } = needs
  const { messages, turns } = needs.conversations

  /** Returns false if one of the calls has to wait for a person. */
  async function answerCalls({ turn: { thread }, signal }: LiveTurn): Promise<boolean> {
    // A ruling on one call may answer those behind it, so each is looked up afresh.
    const nextCall = () => unansweredCalls(messages.sinceLastReply(thread))[0]

    for (let call = nextCall(); call; call = nextCall()) {
      const { id: callId, name, input } = call
      signal.throwIfAborted()
      const caller = needs.callerOf(thread.personId, thread.agentId)
      const origin = { conversationId: thread.id, callId }
      const isRegrounded = triedIn(messages.sinceLastHeard(thread)).reground
      const { status } = await pipeline.submit({ caller, name, input, origin, isRegrounded })
      if (status === 'waiting') return false
    }
    return true
  }

  /** Gets one reply and carries out the gate's verdict on it. Returns whether the run is over. */
  async function takeReply(live: LiveTurn): Promise<boolean> {
    const { turn, signal } = live
    const reply = await askModel(needs, live)
    const ruled = await ruleOnReply(needs, turn.thread, reply, signal)
    const response = ruled && responseTo(ruled)

    if (!ruled || !response) {
      const notices = callsTools(reply) ? [] : await endings.noticesFor(turn)
      live.draft = null
      return deliver(needs, turn, { ...reply, ruling: worthKeeping(live, ruled?.ruling) }, notices)
    }

    live.draft = null
    if (response === 'escalate') escalate(needs, turn, reply, ruled.ruling)
    else holdBack(needs, turn.thread, reply, { response, ruling: ruled.ruling })
    return response === 'escalate'
  }

  return async (live) => {
    const { turn, signal } = live
    const mostRounds = needs.conversations.errandOf(turn.thread.id)?.mostRounds ?? mostToolRounds
    for (let isOver = false; !isOver;) {
      live.activity = 'processing'
      const isAnswered = await answerCalls(live)
      live.activity = 'thinking'
      signal.throwIfAborted()
      if (!isAnswered) {
        turns.mark(turn, { state: 'waiting' })
        return
      }
      const abandonment = abandonmentOf(needs, turn.thread)
      if (abandonment) throw abandonment
      if (turn.rounds >= mostRounds) throw roundLimit(mostRounds)

      messages.joinQueued(turn.thread)
      onRound(turn)
      isOver = await takeReply(live)
    }
  }
}

function roundLimit(rounds: number): CroftError {
  return new CroftError(
    'round_limit',
    `The turn used ${rounds} rounds of tools without finishing.`,
    {
      remedy: 'Retry to let it go on, or say what to do instead.',
    },
  )
}
