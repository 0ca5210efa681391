import type { Caller } from '../../../base/caller.ts'
import type { Reader } from '../../../base/store/index.ts'
import { excerpt } from '../../../base/text.ts'
import type { ImageBlock, Message } from '../../../contract/index.ts'
import { eachMessage, toMarkdown } from '../../../records/conversations/index.ts'
import { fileNameFor } from '../../../records/vault/index.ts'
import { type Entry, entryOf, jsonEntry } from '../../../base/archives/index.ts'
import type { Writings } from './plan.ts'

interface Heading {
  id: string
  title: string
  agent: string
  createdAt: string
}

/** At four bytes each, a folder's name stays within what file systems take. */
const titleCharacters = 50

export function* conversationEntries(
  reader: Reader,
  person: Caller['person'],
  only?: Writings,
): Generator<Entry> {
  const headings = reader.all<Heading>(
    `SELECT conversations.id, coalesce(title, 'New conversation') AS title, agents.name AS agent,
            conversations.created_at AS createdAt
     FROM conversations JOIN agents ON agents.id = agent_id
     WHERE conversations.person_id = ? AND agents.id = coalesce(?, agents.id) ORDER BY createdAt`,
    person.id,
    only?.agentId ?? null,
  )
  for (const heading of headings) yield* entriesOf(reader, heading, person.name, only?.format)
}

/** Images leave one by one, so only one conversation's text is ever in memory. */
function* entriesOf(
  reader: Reader,
  heading: Heading,
  person: string,
  format: Writings['format'],
): Generator<Entry> {
  const title = fileNameFor(excerpt(heading.title, titleCharacters), 'Conversation')
  const folder = `conversations/${heading.createdAt.slice(0, 10)} ${title} ${heading.id}`
  const messages: Message[] = []
  const files = new Map<ImageBlock, string>()

  for (const message of eachMessage(reader, heading.id)) {
    for (const image of imagesIn(message)) {
      const file = `images/${files.size + 1}.${image.mediaType.replace('image/', '')}`
      yield entryOf(`${folder}/${file}`, Buffer.from(image.data, 'base64'))
      files.set(Object.assign(image, { data: undefined, file }), file)
    }
    messages.push(message)
  }

  if (format !== 'markdown')
    yield jsonEntry(`${folder}/conversation.json`, { ...heading, messages })
  if (format === 'json') return

  const markdown = toMarkdown({ ...heading, person }, messages, (image) => files.get(image) ?? '')
  yield entryOf(`${folder}/conversation.md`, markdown)
}

function imagesIn({ blocks }: Message): ImageBlock[] {
  return blocks.flatMap((block) => {
    if (block.type === 'image') return [block]
    return block.type === 'tool_result' ? (block.images ?? []) : []
  })
}
