import type { RemarkBlock } from '../../contract/index.ts'
import type { Thread } from '../../records/conversations/index.ts'
import type { TurnNeeds } from './needs.ts'

/** Tells the person, in the transcript, of something that Croft did. No model sees it. */
export function remark(
  { conversations }: TurnNeeds,
  thread: Thread,
  kind: RemarkBlock['kind'],
  text: string,
): void {
  conversations.messages.add(thread, { role: 'notice', blocks: [{ type: 'remark', kind, text }] })
}
