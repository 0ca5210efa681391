import { z } from 'zod'
import { isObject, parseJsonAs } from '../../../base/json.ts'
import { type Find, skip } from './finds.ts'
import { type Fields, fieldsOf, idOf, listOf, momentOf, textOf } from './loose-json.ts'
import { composedNote, markedName, markOf } from './notes.ts'
import { createTranscript, fenced, nameOf, type Transcript } from './transcript.ts'

export function isOfChatGpt(item: Fields): boolean {
  return ['mapping', 'current_node', 'is_do_not_remember'].some((key) => key in item)
}

/** One whose messages are missing, and which must still be named. */
export function resemblesChatGpt(item: Fields): boolean {
  return 'title' in item && ('create_time' in item || 'conversation_id' in item)
}

/** A conversation, and the notes that its memory writes and custom instructions make. */
export function readChatGpt(item: Fields, now: string): Find[] {
  const heading = {
    vendor: 'chatgpt',
    id: idOf(item.id) || idOf(item.conversation_id),
    title: textOf(item.title),
    createdAt: momentOf(item.create_time),
    updatedAt: momentOf(item.update_time),
  }
  if (item.is_do_not_remember) {
    return [skip(nameOf(heading), 'It is marked "do not remember" in the export.')]
  }

  const transcript = createTranscript()
  const notes: Find[] = []
  for (const message of shownBranch(item, transcript)) {
    const remembered = notesOf(message)
    if (remembered) notes.push(...remembered)
    else readMessage(message, transcript)
  }
  return [transcript.finish(heading, now), ...notes]
}

/** The messages from the root to the node that was last on screen. */
function shownBranch(item: Fields, transcript: Transcript): Fields[] {
  const nodes = new Map(Object.entries(fieldsOf(item.mapping)).map(([id, n]) => [id, fieldsOf(n)]))
  const messages: Fields[] = []
  let id = nodes.has(idOf(item.current_node)) ? idOf(item.current_node) : latestLeaf(nodes)

  // Each node is taken out as it is passed, which ends a loop and leaves the other branches.
  for (let node = nodes.get(id); node; node = nodes.get(id)) {
    nodes.delete(id)
    if (isObject(node.message)) messages.push(node.message)
    id = idOf(node.parent)
  }

  if (id !== '') transcript.omit('broken')
  transcript.omit('branch', [...nodes.values()].filter(({ message }) => isObject(message)).length)
  return messages.reverse()
}

function latestLeaf(nodes: Map<string, Fields>): string {
  const parents = new Set(Array.from(nodes.values(), ({ parent }) => idOf(parent)))
  const leaves = [...nodes].filter(([id]) => !parents.has(id))

  let latest = { id: '', at: '' }
  for (const [id, { message }] of leaves.length > 0 ? leaves : nodes) {
    const at = momentOf(fieldsOf(message).create_time) ?? ''
    if (at >= latest.at) latest = { id, at }
  }
  return latest.id
}

function readMessage(message: Fields, transcript: Transcript): void {
  const [content, metadata] = [fieldsOf(message.content), fieldsOf(message.metadata)]
  const { role } = fieldsOf(message.author)
  const recipient = textOf(message.recipient, 'all')
  const at = momentOf(message.create_time)

  if (role === 'system' || metadata.is_visually_hidden_from_conversation) {
    if (bodyOf(message)) transcript.omit('hidden')
  } else if (role === 'tool') transcript.omit('tool')
  else if (role !== 'user' && role !== 'assistant') transcript.omit('unknown')
  else if (content.content_type === 'thoughts') {
    const thoughts = listOf(content.thoughts).map(fieldsOf)
    const lines = thoughts.flatMap((each) => [textOf(each.summary), textOf(each.content)])
    transcript.think(lines.filter(Boolean).join('\n\n'), at)
  } else if (content.content_type === 'reasoning_recap') {
    transcript.think(textOf(content.content), at)
  } else if (role === 'assistant' && recipient !== 'all') {
    const written = writtenForTool(recipient, bodyOf(message))
    if (written) transcript.say(role, written, at)
    else transcript.omit('tool')
  } else if (content.content_type === 'code') {
    transcript.say(role, fenced(bodyOf(message), textOf(content.language)), at)
  } else {
    const text = role === 'user' ? bodyOf(message) : withoutMarkers(bodyOf(message))
    const files = filesOf(content, metadata)
    for (const name of files) transcript.omitFile(name)
    if (!text && files.length === 0 && !('parts' in content)) transcript.omit('unknown')
    transcript.say(role, text || files.map((name) => `[${name}]`).join(' '), at)
  }
}

/** Spoken parts carry their transcription as `text`. */
function bodyOf(message: Fields): string {
  const { parts, text } = fieldsOf(message.content)
  const texts = listOf(parts).map((part) => textOf(part, fieldsOf(part).text))
  return textOf(texts.filter(Boolean).join('\n\n'), text, parts, message.content)
}

function filesOf(content: Fields, metadata: Fields): string[] {
  const attached = listOf(metadata.attachments).map(fieldsOf)
  const ids = new Set(attached.map(({ id }) => id))
  const pointers = listOf(content.parts)
    .map((part) => textOf(fieldsOf(part).asset_pointer).replace(/^[\w-]+:\/\//, ''))
    .filter((id) => id !== '' && !ids.has(id))
  return [...attached.map(({ name, id }) => textOf(name, id, 'A file')), ...pointers]
}

const canvas = z.object({ content: z.string() })

/** What the person saw of a call: the code of an analysis, or the document of a canvas. */
function writtenForTool(recipient: string, body: string): string | undefined {
  if (recipient.startsWith('python')) return fenced(body, 'python')
  return recipient === 'canmore.create_textdoc' ? parseJsonAs(canvas, body)?.content : undefined
}

/** ChatGPT draws citations from private-use characters. An entity's marker holds its name. */
function withoutMarkers(text: string): string {
  return text.replace(
    /\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【\d+(?::\d+)?†[^【】]*】/g,
    (marker) => /^\ue200entity\ue202\["[^"]*",\s*"([^"]*)"/.exec(marker)?.[1] ?? '',
  )
}

/** Undefined for a message that is neither a memory nor custom instructions. */
function notesOf(message: Fields): Find[] | undefined {
  const content = fieldsOf(message.content)
  if (message.recipient === 'bio') {
    return memoryNote(bodyOf(message), momentOf(message.create_time))
  }
  if (content.content_type === 'model_editable_context') {
    const entries = textOf(content.model_set_context).split(/^\d+\. (?=\[\d{4}-)/m)
    return entries.flatMap((entry) => {
      const [dated = '', day] = /^\[([\d-]{10})\]\.? */.exec(entry) ?? []
      return memoryNote(entry.slice(dated.length), momentOf(day))
    })
  }

  const older = fieldsOf(fieldsOf(message.metadata).user_context_message_data)
  const text = Object.entries({
    'About me': textOf(content.user_profile, older.about_user_message),
    'How to answer': textOf(content.user_instructions, older.about_model_message),
  })
    .flatMap(([title, body]) => (body ? `## ${title}\n\n${body}` : []))
    .join('\n\n')
  if (text === '') return content.content_type === 'user_editable_context' ? [] : undefined

  const names = ['chatgpt', `custom instructions ${markOf(text)}`]
  return [composedNote({ names, description: 'Custom instructions given to ChatGPT', text })]
}

/** A note each, named by its words, so that any export or shard of one adds it only once. */
function memoryNote(memory: string, createdAt: string | undefined): Find[] {
  const text = memory.trim()
  if (text === '') return []
  const names = ['chatgpt', 'memories', markedName(text, text)]
  return [composedNote({ names, description: `ChatGPT remembered: ${text}`, text, createdAt })]
}
