import { FileText, MessageSquare } from 'lucide-react'
import type { Agent, Conversation, RecallHit, SearchReport } from '../../main/contract/index.ts'
import { useAnswer } from '../client/queries.ts'
import { splitNoteId } from '../features/memory/note-ids.ts'
import { MatchTag, meaningPauseMs } from '../features/memory/search-remarks.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { openConversation, openNote } from './navigation.ts'
import type { Entry, Groups } from './palette-entries.tsx'

interface Found {
  groups: Groups
  isSearching: boolean
  report: SearchReport | undefined
  /** Whether the report is of a search that asked for meaning too. */
  isWhole: boolean
  error: Error | null
}

const limit = 6
const codeFence = /(?:`{3,}|~{3,})[\w+#-]*/g

/** What the palette finds by content. Later answers only add lines at the end, so none moves. */
export function useFound(typed: string): Found {
  const hasSettled = useSettled(typed) === typed && typed !== ''
  const hasPaused = useSettled(typed, meaningPauseMs) === typed && hasSettled

  // Each is asked for the words as they stand, so Enter never opens what earlier words found.
  const asked = { query: typed, prefix: true, limit }
  const byWords = { ...asked, mode: 'keyword' } as const
  const whenSettled = { enabled: hasSettled, once: true }
  const notes = useAnswer('recall.search', { ...byWords, in: 'notes' }, whenSettled)
  const talks = useAnswer('recall.search', { ...byWords, in: 'conversations' }, whenSettled)
  const whole = useAnswer('recall.search', asked, { enabled: hasPaused, once: true })
  const recent = useAnswer('conversations.list', { limit }, { enabled: typed === '' })
  const agents = useAnswer('agents.list', {}).data?.agents ?? []

  if (typed === '') {
    const groups = { Conversations: recent.data?.conversations.map(recentEntry) ?? [] }
    const { isPending: isSearching, error } = recent
    return { groups, isSearching, error, report: undefined, isWhole: false }
  }

  const hasWords = !notes.isPending && !talks.isPending
  const entriesOf = (hits: RecallHit[] = []) =>
    hasWords ? hits.map((hit) => hitEntry(hit, agents)) : []
  const groups = { Notes: entriesOf(notes.data?.hits), Conversations: entriesOf(talks.data?.hits) }
  const shown = new Set([...groups.Notes, ...groups.Conversations].map(({ id }) => id))

  return {
    groups: { ...groups, Related: entriesOf(whole.data?.hits).filter(({ id }) => !shown.has(id)) },
    isSearching: !hasWords || whole.isPending,
    report: whole.data ?? notes.data,
    isWhole: whole.isSuccess,
    error: notes.error ?? talks.error ?? whole.error,
  }
}

function recentEntry(conversation: Conversation): Entry {
  const { id, title, agent } = conversation
  return {
    id,
    icon: MessageSquare,
    title,
    detail: agent,
    run: () => openConversation(conversation),
  }
}

/** The name and the nearest folder, which tells namesakes apart. */
function shortPath(id: string): string {
  const names = splitNoteId(id).path.split('/')
  return (names.length > 2 ? ['…', ...names.slice(-2)] : names).join('/')
}

function hitEntry(hit: RecallHit, agents: Agent[]): Entry {
  const { id, vault, title, snippet, matched, messageId } = hit
  const agent = agents.find((each) => each.vault === vault)?.name ?? vault
  const isNote = hit.kind === 'note'

  return {
    id,
    icon: isNote ? FileText : MessageSquare,
    title: isNote ? shortPath(id) : title,
    excerpt: snippet.replaceAll(codeFence, ' '),
    detail: (
      <>
        <MatchTag matched={matched} /> {isNote ? vault : agent}
      </>
    ),
    run: () => (isNote ? openNote(id) : openConversation({ id, agent }, messageId)),
  }
}
