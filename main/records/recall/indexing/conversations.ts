import type { Foundation } from '../../../base/foundation.ts'
import type { Message } from '../../../contract/index.ts'
import { dayOfMoment } from '../days.ts'
import type { PassageStore, Source } from './passage-store.ts'
import { linesIn, packed, type Passage } from './passages.ts'

interface DueConversation extends Source {
  conversationId: string
  revision: string | null
  due: 'changed' | 'whole'
  title: string
  person: string
  agent: string
}

interface MessageRow {
  id: string
  position: number
  role: Message['role']
  /** Null for tool results, notices and wakes: nobody said those, and they may quote notes. */
  blocks: string | null
  at: string
}

const charactersPerStep = 200_000
const sliceMs = 15

/** Reads what is due on a shelf for a moment, in one transaction. Returns whether anything was. */
export function readConversations(needs: Foundation, held: PassageStore, shelf: number): boolean {
  const { store } = needs
  const nextDue = () =>
    store.get<DueConversation>(
      `SELECT sources.id, shelf, conversation_id AS conversationId, revision, due,
              coalesce(title, '') AS title, coalesce(people.name, 'Person') AS person,
              agents.name AS agent
       FROM sources JOIN conversations ON conversations.id = conversation_id
         JOIN people ON people.id = conversations.person_id JOIN agents ON agents.id = agent_id
       WHERE shelf = ? AND due IS NOT NULL ORDER BY sources.id DESC LIMIT 1`,
      shelf,
    )
  if (!nextDue()) return false

  const deadline = performance.now() + sliceMs
  store.transaction(() => {
    for (let due = nextDue(); due; due = performance.now() < deadline ? nextDue() : undefined) {
      readOn(needs, held, due)
    }
  })
  return true
}

function readOn({ store, clock }: Foundation, held: PassageStore, source: DueConversation): void {
  if (source.due === 'whole') held.clear(source)
  let position = source.due === 'whole' ? 0 : Number(source.revision)
  let characters = 0
  const lines: Passage[][] = []

  for (const message of store.each<MessageRow>(
    `SELECT id, position, role, created_at AS at,
            iif(role IN ('user', 'assistant') AND details ->> 'wake' IS NULL, blocks, NULL) AS blocks
     FROM messages WHERE conversation_id = ? AND position > ? ORDER BY position`,
    source.conversationId,
    position,
  )) {
    lines.push(linesOf(message, message.role === 'user' ? source.person : source.agent))
    position = message.position
    characters += message.blocks?.length ?? 0
    if (characters >= charactersPerStep) break
  }

  const today = dayOfMoment(clock.now())
  held.setTitle(source, source.title, today)
  held.append(source, packed(lines.flat()), today)
  const due = characters >= charactersPerStep ? 'changed' : null
  store.run('UPDATE sources SET revision = ?, due = ? WHERE id = ?', `${position}`, due, source.id)
}

function linesOf({ id, blocks, at }: MessageRow, speaker: string): Passage[] {
  if (blocks === null) return []

  const day = dayOfMoment(new Date(at))
  return (JSON.parse(blocks) as Message['blocks'])
    .flatMap((block) => (block.type === 'text' ? linesIn(block.text) : []))
    .map((line, index) => ({
      text: index === 0 ? `${speaker}: ${line}` : line,
      day,
      messageId: id,
    }))
}
