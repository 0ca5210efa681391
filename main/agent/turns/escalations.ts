import { isAdult, type Ruling, spokenText } from '../../contract/index.ts'
import type { NewMessage, Thread, Turn } from '../../records/conversations/index.ts'
import type { Answered } from '../../records/inbox/index.ts'
import { gateBlockOf } from '../context/index.ts'
import { callsTools, deliver } from './delivery.ts'
import type { Endings } from './endings.ts'
import { gateNotice, holdBack } from './gating.ts'
import type { TurnNeeds } from './needs.ts'

// A reply that waits for a person's word. It lies in its inbox item, and nothing waits in memory.

interface Escalated {
  turnId: number
  /** Whole, with its calls, its reasoning and its ruling. */
  reply: NewMessage
}

interface Driving {
  endings: Endings
  /** The run that is driving a conversation, if any. */
  runOf(thread: Thread): Promise<void> | undefined
  /** Drives a turn that is running again, or does what follows its end. */
  goOn(turn: Turn): void
}

const prefix = 'reply/'

export function isEscalated({ inbox }: TurnNeeds, { id }: Thread): boolean {
  return inbox.find('escalation', prefix + id) !== undefined
}

export function withdrawEscalation({ inbox }: TurnNeeds, { id }: Thread): void {
  inbox.withdraw('escalation', prefix + id)
}

/** Puts a reply to its person, and leaves the turn waiting. */
export function escalate(needs: TurnNeeds, turn: Turn, reply: NewMessage, ruling: Ruling): void {
  const { store, inbox, conversations } = needs
  const { thread } = turn
  const { person, agent } = needs.callerOf(thread.personId, thread.agentId)

  store.transaction(() => {
    const noticeId = holdBack(needs, thread, reply, { response: 'escalate', ruling })
    inbox.ask({
      kind: 'escalation',
      personId: person.id,
      needsAdult: !isAdult(person.role),
      subject: prefix + thread.id,
      revision: noticeId,
      payload: { turnId: turn.id, reply: { ...reply, ruling } } satisfies Escalated,
      card: {
        title: `A reply from ${agent.name} was held back`,
        reason: `Allow it, and it counts as ${agent.name}’s reply. Deny it, and ${agent.name} is told why.`,
        answers: ['allow', 'deny'],
        agent: agent.name,
        conversationId: thread.id,
        text: spokenText(reply.blocks),
        ruling,
      },
    })
    conversations.turns.mark(turn, { state: 'waiting' })
  })
}

export function handleEscalations(needs: TurnNeeds, driving: Driving): void {
  const { store, inbox } = needs
  const { messages, turns } = needs.conversations

  /** Undefined once the answer has been applied, or the turn has been stopped. */
  function waitingOn(turnId: number, noticeId: string): Turn | undefined {
    const turn = turns.byId(turnId)
    if (turn?.state !== 'waiting') return undefined

    const last = messages.sinceLastReply(turn.thread).findLast(gateBlockOf)
    return last?.id === noticeId ? turn : undefined
  }

  /** A second denial with nothing to go on ends the turn, since a third try would be no better. */
  function deny(
    turn: Turn,
    { payload, person, note }: Answered<Escalated>,
    notices: NewMessage[],
  ): void {
    const { thread } = turn
    const isAgain = messages
      .sinceLastHeard(thread)
      .some((message) => gateBlockOf(message)?.response === 'denied')
    const denial = { by: person.person.name, note: note ?? undefined }
    messages.add(thread, gateNotice({ response: 'denied', ruling: payload.reply.ruling, denial }))

    const goesOn = messages.joinQueued(thread) > 0 || Boolean(note) || !isAgain
    if (!goesOn) for (const notice of notices) messages.add(thread, notice)
    turns.mark(turn, { state: goesOn ? 'running' : 'stopped' })
  }

  async function apply(answered: Answered<Escalated>): Promise<void> {
    const { payload, revision, answer, person } = answered
    const asked = waitingOn(payload.turnId, revision)
    if (!asked) return

    const mayEnd = answer !== 'allow' || !callsTools(payload.reply)
    const notices = mayEnd ? await driving.endings.noticesFor(asked) : []
    while (driving.runOf(asked.thread)) await driving.runOf(asked.thread)
    const turn = waitingOn(payload.turnId, revision)
    if (!turn) return

    store.transaction(() => {
      const reply = { ...payload.reply, allowedBy: person.person.name }
      const auditId = reply.ruling?.auditId
      if (auditId) needs.gate.decided(auditId, answer === 'allow' ? 'allowed' : 'refused')

      if (answer !== 'allow') deny(turn, answered, notices)
      else if (!deliver(needs, turn, reply, notices)) turns.mark(turn, { state: 'running' })
    })
    driving.goOn(turn)
  }

  inbox.handle('escalation', { apply }, prefix)
}
