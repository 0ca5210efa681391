import type { Lifecycle } from '../../../base/lifecycle.ts'
import type { Finding } from '../../../contract/index.ts'
import type { Gate } from '../gate/index.ts'
import type { Validator } from '../governed-action.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { carryOut } from './answers.ts'
import { createCards, type Payload } from './cards.ts'
import { type ComparingParts, createComparing } from './comparing.ts'
import { createSettled } from './settled.ts'

/** The queue of statements that cannot both be true. Its items are the inbox's. */
export interface Contradictions {
  /** The memory validator, less the pairs that the person has said are both true. */
  validator: Validator
  /** Queues what the gate finds, and takes answers from then on. */
  follow(gate: Gate): void
  /** Resolves when every new entry has been compared. */
  settle: () => Promise<void>
  lifecycle: Lifecycle
}

export function createContradictions(needs: IntegrityNeeds, parts: ComparingParts): Contradictions {
  const { governed, memory } = parts
  const settled = createSettled(needs.store)
  const cards = createCards(needs, settled)
  const comparing = createComparing(needs, parts, cards)
  governed.onArrival(comparing.take)
  needs.door.entries.onPut(comparing.nudge)

  return {
    validator: {
      name: memory.name,
      async examine(action, canons, signal) {
        comparing.makeWay()
        const found = await memory.examine(action, canons, signal)
        comparing.makeWay()
        const stands = ({ entry, quote = action.text }: Finding) =>
          !entry ||
          settled.answerTo(action.caller.person.id, settled.pairOf(entry, quote)) !== 'both_true'
        const { findings, doubts } = found
        return { ...found, findings: findings.filter(stands), doubts: doubts.filter(stands) }
      },
    },

    follow(gate) {
      gate.onRuled(cards.raiseFor)
      gate.onFalseAlarm(cards.withdrawFalseAlarm)
      needs.inbox.handle<Payload>('contradiction', {
        async apply(answered) {
          await carryOut({ governed, gate, settled }, answered)
          comparing.nudge()
        },
        refresh() {
          cards.withdrawLapsed()
          return Promise.resolve([])
        },
      })
    },

    settle: comparing.settle,
    lifecycle: { startUpkeep: comparing.nudge, idle: comparing.idle, close: comparing.close },
  }
}
