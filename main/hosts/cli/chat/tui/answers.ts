import { CroftError, type InboxItem } from '../../../../contract/index.ts'
import type { ChatConversation } from '../conversation.ts'

/** Only a plain yes allows. Any other words deny, and reach the agent as the reason. */
export function answerWith(
  conversation: ChatConversation,
  { grants = [] }: InboxItem,
  text: string,
): Promise<void> {
  const yes = /^(?:y|yes|allow)(?: *(\d+))?$/i.exec(text)
  if (!yes) return conversation.answer(false, /^(n|no|deny)$/i.test(text) ? undefined : text)
  if (yes[1] === undefined) return conversation.answer(true)

  const grant = grants[Number(yes[1]) - 1]
  if (!grant) throw new CroftError('invalid_input', `The question offers no wider yes ${yes[1]}.`)
  return conversation.answer(true, undefined, grant.id)
}
