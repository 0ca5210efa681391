import { inert, shortenedText, tokensIn } from '../../agent/context/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import { sha256 } from '../../base/ids.ts'
import type { Store } from '../../base/store/index.ts'
import { type Message, spokenText } from '../../contract/index.ts'
import type { Placed } from '../../records/conversations/index.ts'
import type { Agenda, Due } from './agenda.ts'
import { journal } from './instructions.ts'
import type { CadenceNeeds } from './needs.ts'

/** The snapshot that a pass works on. */
export interface Material {
  text: string
  /** For the archivist: the marks of the journal's notes that will have been read after it. */
  archived?: string[]
}

const defaults = { messages: 60, journalNotes: 20_000, fewestTokensOfAMessage: 40 }

/** Undefined where there is nothing to work on. */
export async function materialFor(
  needs: CadenceNeeds,
  agenda: Agenda,
  due: Due,
  tokens: number,
): Promise<Material | undefined> {
  const caller = needs.people.agentCaller(due.personId, due.agentId)
  if (due.cadence === 'archivist')
    return journalNews(needs, caller, agenda.archived(due.agentId), tokens)

  const lines = recentMessages(needs, due).flatMap((message) => linesOf(message, caller))
  const share = Math.max(defaults.fewestTokensOfAMessage, tokens / lines.length)
  const fits = tokensIn(lines.join('\n')) <= tokens
  const text = (fits ? lines : lines.map((line) => shortenedText(line, share))).join('\n')
  return text === '' ? undefined : { text: inert(text) }
}

/** Those that a person had with the agent, newest first. An imported one has had no turn. */
export function latestConversations(
  store: Store,
  { personId, agentId }: Pick<Due, 'personId' | 'agentId'>,
): string[] {
  const sql = `SELECT id FROM conversations
               WHERE person_id = ? AND agent_id = ? AND id NOT IN (SELECT conversation_id FROM errands)
                 AND EXISTS (SELECT 1 FROM turns WHERE conversation_id = conversations.id)
               ORDER BY updated_at DESC LIMIT ${defaults.messages}`
  return store.all<{ id: string }>(sql, personId, agentId).map(({ id }) => id)
}

/** The subconscious reads one conversation, and reflection the latest few. Oldest first. */
function recentMessages({ store, conversations }: CadenceNeeds, due: Due): Message[] {
  const sources = due.sourceId ? [due.sourceId] : latestConversations(store, due)

  const found: Placed[] = []
  for (const id of sources) {
    for (const message of conversations.messages.newestFirst({ ...due, id }, due.since)) {
      if (found.length === defaults.messages) return found.reverse()
      if (message.role !== 'notice') found.push(message)
    }
  }
  return found.reverse()
}

/** Nothing is learned from what was itself recalled or fetched, so of a result there is only its outcome. */
function linesOf(
  { role, blocks, wake, recalled }: Message,
  { person, agent }: AgentCaller,
): string[] {
  if (wake) return [`Croft: ${wake.title}`]
  if (role === 'tool')
    return blocks.flatMap((block) =>
      block.type === 'tool_result' ? `(${block.summary}: ${block.status})` : [],
    )

  const text = spokenText(blocks).trim()
  const speaker =
    role === 'user' ? person.name : `${agent.name}${recalled ? ' (drawn from memory)' : ''}`
  return text === '' ? [] : [`${speaker}: ${text}`]
}

/** What does not fit is left for the next synthesis. */
async function journalNews(
  { door }: CadenceNeeds,
  { person, agent }: AgentCaller,
  read: Set<string>,
  tokens: number,
): Promise<Material | undefined> {
  const vault = door.vaultOf(person.id, agent.id)
  const [notes = []] = await door.serve({ person, agent }, vault, [journal], defaults.journalNotes)
  const [texts, archived] = [[] as string[], [] as string[]]
  let left = tokens

  for (const note of notes) {
    const mark = sha256(note.id + note.revision).slice(0, 12)
    if (!read.has(mark)) {
      if (left <= 0) continue
      const text = `${note.id}:\n${shortenedText((await note.readBody()).trim(), tokens)}`
      left -= tokensIn(text)
      if (left < 0 && texts.length > 0) continue
      texts.push(text)
    }
    archived.push(mark)
  }
  return texts.length === 0 ? undefined : { text: inert(texts.join('\n\n')), archived }
}
