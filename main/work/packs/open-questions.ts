import type { AgentCaller } from '../../base/caller.ts'
import type { InboxItem } from '../../contract/index.ts'
import type { PackNeeds } from './needs.ts'
import type { Read } from './sources.ts'

/** An item's own words may be the very text that was held back, so a pack has words of its own. */
const wordings: Partial<Record<InboxItem['kind'], (item: InboxItem) => string>> = {
  proposal: ({ title }) => `A proposal is neither accepted nor rejected yet: ${title}`,
  contradiction: () =>
    'Something that was said contradicts an approved entry. The entry stands until the person decides.',
  escalation: () => 'A reply or an action is held back until the person decides.',
}

/** What waits in the inbox about this agent's decisions. */
export async function openQuestions(needs: PackNeeds, caller: AgentCaller): Promise<Read[]> {
  const questions: Read[] = []
  for (let cursor: string | undefined; ;) {
    const page = await needs.inbox.handlers['inbox.list'](
      { limit: 1000, cursor },
      { person: caller.person },
    )
    for (const item of page.items) {
      const wording = wordings[item.kind]
      if (!wording || item.agent !== caller.agent.name || item.person !== undefined) continue
      questions.push({
        kind: 'waiting',
        label: 'In the inbox',
        text: wording(item),
        subject: item.id,
        origin: item.conversationId,
      })
    }
    cursor = page.next
    if (cursor === undefined) return questions
  }
}
