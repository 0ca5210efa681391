import { parseInput } from '../../../base/failures.ts'
import { CroftError, entryText } from '../../../contract/index.ts'
import type { Answered } from '../../../records/inbox/index.ts'
import type { Gate } from '../gate/index.ts'
import type { Governed } from '../governed/index.ts'
import type { Payload } from './cards.ts'
import type { Settled } from './settled.ts'

interface Parts {
  governed: Governed
  gate: Pick<Gate, 'handlers'>
  settled: Settled
}

/** Each way of answering may be carried out again after a crash, and then does nothing more. */
export async function carryOut(parts: Parts, answered: Answered<Payload>): Promise<void> {
  const { governed, gate, settled } = parts
  const { answer, person, payload } = answered
  const { entries, pairs, said } = payload
  const [old, recent] = entries

  if (answer === 'both_true') {
    settled.remember(payload.isHouseholds ? null : person.person.id, pairs, answer)
  } else if (recent) {
    const [kept, given] = answer === 'keep_old' ? [old, recent] : [recent, old]
    requireUnchanged(parts, answered, kept)
    await governed.retire(person, given.id)
  } else if (answer === 'keep_old') {
    settled.remember(person.person.id, pairs, answer)
  } else if (said && answer === 'false_alarm') {
    await gate.handlers['gate.markFalseAlarm'](said, person)
  } else if (said) {
    const { key, conversationId } = said
    const text = parseInput(entryText, answered.text ?? said.text, 'the new wording')
    const source = conversationId === undefined ? undefined : { conversationId }
    // Superseding again with the same key is harmless, and with another it is refused.
    if (governed.find(person, old.id)?.status !== 'superseded')
      requireUnchanged(parts, answered, old)
    await governed.supersede(person, old.id, { text, source, key })
  }
}

function requireUnchanged(
  { governed }: Parts,
  { person }: Answered<Payload>,
  { id, revision }: Payload['entries'][0],
): void {
  if (governed.find(person, id)?.revision === revision) return
  throw new CroftError('revision_conflict', 'One of the two has been changed or retired since.', {
    remedy: 'Look at the inbox again.',
  })
}
