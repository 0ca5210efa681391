import { describeFailure, type Message, type Recalled } from '../../contract/index.ts'
import type { Thread } from '../../records/conversations/index.ts'
import type { Prompt } from '../context/index.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'
import { remark } from './remarks.ts'

/** Keeps the sources that a model has been shown in any round of this turn, for the reply to name. */
export function noteRecalled(live: LiveTurn, { recalled }: Prompt): void {
  for (const { kind, id, revision, day, messageId } of recalled.hits) {
    live.recalled.set(id, { kind, id, revision, day, messageId })
  }
}

/** Once for each message, however many rounds, refits and models answer it. */
export function reportRecallFailure(
  needs: TurnNeeds,
  live: LiveTurn,
  { recalled: { failure } }: Prompt,
  stored: Message[],
): void {
  if (!failure) return

  const asked = stored.findLastIndex(({ role, queued }) => role === 'user' && !queued)
  const since = stored.slice(asked).flatMap(({ blocks }) => blocks)
  if (since.some((block) => block.type === 'remark' && block.kind === 'unsearched')) return

  const text = `Memory could not be searched in full for this message. ${describeFailure(failure)}`
  remark(needs, live.turn.thread, 'unsearched', text)
}

/** Titles are looked up at each read, so a deleted conversation leaves no words behind. */
export function withTitles(
  { conversations }: TurnNeeds,
  thread: Thread,
  message: Message,
): Message {
  const titled = (source: Recalled): Recalled =>
    source.kind === 'note'
      ? source
      : { ...source, title: conversations.titleOf({ ...thread, id: source.id }) }
  return message.recalled ? { ...message, recalled: message.recalled.map(titled) } : message
}
