import type { Foundation } from '../../base/foundation.ts'
import { CroftError } from '../../contract/index.ts'
import type { Inbox } from '../../records/inbox/index.ts'
import type { ActionRecords, Attempt } from './action-records.ts'
import type { Plan } from './action.ts'
import type { Request } from './requests.ts'

export interface Waiting {
  status: 'waiting'
  actionId: string
  inboxId: string
}

export interface Approvals {
  /** Puts the action to its person. Returns why not, if the agent has asked too much already. */
  ask(attempt: Attempt, plan: Plan, request: Request, how: { again: boolean }): Waiting | CroftError
  /** Takes back whatever was asked about an action. */
  withdraw(actionId: string): void
  /** A program that is told to wait often repeats its call, and one yes must not run it twice. */
  alreadyAsked(attempt: Omit<Attempt, 'id'>): Waiting | undefined
}

/** A conversation waits on one question at a time. Programs could ask without end. */
export const mostOutsideQuestions = 50

/** Replies are escalated too, under other subjects. */
export const escalationPrefix = 'action/'

export function wishOf(agent: string, summary: string): string {
  return `${agent} wants to ${summary.replace(/^./, (first) => first.toLowerCase())}`
}

export function createApprovals(
  { store, inbox }: Foundation & { inbox: Inbox },
  records: ActionRecords,
): Approvals {
  function withdraw(actionId: string): void {
    inbox.withdraw('approval', actionId)
    inbox.withdraw('escalation', escalationPrefix + actionId)
  }

  return {
    withdraw,

    ask(attempt, { summary }, { kind, card, offers, fingerprint, needsAdult }, { again }) {
      const { id, caller, origin } = attempt
      if (!origin && !again && records.waitingOutside(caller).length >= mostOutsideQuestions) {
        const message = `${mostOutsideQuestions} of ${caller.agent.name}'s calls already wait for a yes.`
        return new CroftError('busy', message, { remedy: 'Answer those in the inbox first.' })
      }

      const grants = offers
        .filter(({ lasts }) => origin !== undefined || lasts === 'always')
        .map(({ id, scope }) => ({ id, scope }))

      return store.transaction(() => {
        records.open(attempt, summary, 'waiting')
        const inboxId = inbox.ask({
          kind,
          personId: caller.person.id,
          needsAdult,
          subject: kind === 'approval' ? id : escalationPrefix + id,
          revision: fingerprint,
          payload: id,
          card: {
            ...card,
            title: wishOf(caller.agent.name, summary),
            reason: again
              ? `${card.reason} Things have changed since you allowed it.`
              : card.reason,
            answers: ['allow', 'deny'],
            grants,
            agent: caller.agent.name,
            via: attempt.via,
            conversationId: origin?.conversationId,
          },
        })
        return { status: 'waiting', actionId: id, inboxId }
      })
    },

    alreadyAsked({ caller, name, input, origin }) {
      if (origin) return undefined

      const same = records
        .waitingOutside(caller)
        .find(
          (other) => other.name === name && JSON.stringify(other.input) === JSON.stringify(input),
        )
      const item =
        same &&
        (inbox.find('approval', same.id) ?? inbox.find('escalation', escalationPrefix + same.id))
      return item && { status: 'waiting', actionId: same.id, inboxId: item.id }
    },
  }
}
