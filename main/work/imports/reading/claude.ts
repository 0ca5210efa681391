import { isObject } from '../../../base/json.ts'
import { excerpt } from '../../../base/text.ts'
import { type Find, skip } from './finds.ts'
import { type Fields, fieldsOf, idOf, listOf, momentOf, textOf } from './loose-json.ts'
import { composedNote, markedName } from './notes.ts'
import { createTranscript, fenced, type Transcript } from './transcript.ts'

const noText = 'The export gives no text for it.'

const isProject = (item: Fields) =>
  (Array.isArray(item.docs) && 'name' in item) || 'prompt_template' in item
const isMemory = (item: Fields) =>
  ['conversations_memory', 'project_memories', 'memory_files'].some((key) => key in item)

export function isOfClaude(item: Fields): boolean {
  return 'chat_messages' in item || isProject(item) || isMemory(item)
}

/** One whose messages are missing, and which must still be named. */
export function resemblesClaude(item: Fields): boolean {
  return 'uuid' in item && 'name' in item
}

export function readClaude(item: Fields, now: string): Find[] {
  if (isMemory(item)) return ownedBy(idOf(item.account_uuid), memoriesOf(item))
  if (isProject(item) && !('chat_messages' in item))
    return ownedBy(idOf(item.uuid), projectOf(item))

  const transcript = createTranscript()
  const all = listOf(item.chat_messages).map(fieldsOf)
  const shown = shownBranch(all, idOf(item.current_leaf_message_uuid))
  transcript.omit('branch', all.length - shown.length)
  for (const message of shown) readMessage(message, transcript)

  const heading = {
    vendor: 'claude',
    id: idOf(item.uuid),
    title: textOf(item.name),
    createdAt: momentOf(item.created_at),
    updatedAt: momentOf(item.updated_at),
  }
  return [transcript.finish(heading, now)]
}

function ownedBy(owner: string, finds: Find[]): Find[] {
  return finds.map((find) => (find.kind === 'note' && owner ? { ...find, owner } : find))
}

/** Newer exports list every branch, each message with its parent. Without a whole chain, all count. */
function shownBranch(messages: Fields[], leaf: string): Fields[] {
  const byId = new Map(messages.map((message) => [idOf(message.uuid), message]))
  const parentOf = (message: Fields | undefined) => idOf(message?.parent_message_uuid)
  byId.delete('')

  const chain = new Set<Fields>()
  let message = byId.get(leaf) ?? messages.at(-1)
  for (; message && !chain.has(message); message = byId.get(parentOf(message))) chain.add(message)

  const branch = [...chain].reverse()
  const isWhole = !message && branch.length > 1 && parentOf(branch[0]) === parentOf(messages[0])
  return isWhole ? branch : messages
}

function readMessage(message: Fields, transcript: Transcript): void {
  const sender = textOf(message.sender, message.role)
  if (!['human', 'user', 'assistant'].includes(sender)) {
    transcript.omit('unknown')
    return
  }

  const at = momentOf(message.created_at)
  const blocks = listOf(message.content).map(fieldsOf)
  const thoughts = blocks.flatMap((block) =>
    block.type === 'thinking' ? textOf(block.thinking, block.text) || [] : [],
  )
  const texts = blocks.map((block) => textOfBlock(block, transcript))
  // The flat text repeats the blocks, reasoning among them, so it counts only where they say nothing.
  if (!blocks.some(({ type, text }) => type === 'text' && textOf(text))) {
    const flat = textOf(message.text, message.content)
    texts.unshift(thoughts.reduce((text, thought) => text.replace(thought, ''), flat))
  }

  const attached = attachmentsOf(message, transcript)
  const text = [...texts, ...attached.texts].filter((each) => textOf(each)).join('\n\n')
  if (sender === 'assistant') for (const thought of thoughts) transcript.think(thought, at)
  transcript.say(sender === 'assistant' ? sender : 'user', text || attached.standIn, at)
}

function textOfBlock(block: Fields, transcript: Transcript): string {
  if (block.type === 'thinking' || block.type === 'token_budget') return ''
  if (block.type === 'text' || block.type === 'voice_note') return textOf(block.text)

  // An artifact or a file that Claude wrote is the substance of its reply.
  const input = fieldsOf(block.input)
  const written = textOf(block.name === 'artifacts' && input.content, input.file_text)
  if (block.type === 'tool_use' && written) {
    return `${textOf(input.title, input.path)}\n\n${fenced(written, textOf(input.language))}`.trim()
  }
  transcript.omit(block.type === 'tool_use' || block.type === 'tool_result' ? 'tool' : 'unknown')
  return ''
}

function attachmentsOf(message: Fields, transcript: Transcript) {
  const nameOf = (file: Fields) => excerpt(textOf(file.file_name, 'A file'), 255)
  const all = [message.attachments, message.files, message.files_v2].flatMap(listOf).map(fieldsOf)
  const read = all.filter((file) => textOf(file.extracted_content))

  const unread = new Set(all.map(nameOf))
  for (const file of read) unread.delete(nameOf(file))
  for (const name of unread) transcript.omitFile(name)
  return {
    texts: read.map(
      (file) => `Attached: ${nameOf(file)}\n\n${fenced(textOf(file.extracted_content), '')}`,
    ),
    standIn: Array.from(unread, (name) => `[${name}]`).join(' '),
  }
}

function projectOf(project: Fields): Find[] {
  const name = excerpt(textOf(project.name, 'Untitled'), 200)
  const folder = ['claude', 'projects', markedName(name, idOf(project.uuid) || name)]
  const createdAt = momentOf(project.created_at)

  const finds = listOf(project.docs)
    .map(fieldsOf)
    .map((doc) => {
      const file = textOf(doc.filename, doc.file_name, 'Untitled')
      const description = `${file}, from the Claude project ${name}`
      const text = textOf(doc.content)
      const note = { description, text, createdAt: momentOf(doc.created_at) }
      return text ? composedNote({ ...note, names: [...folder, file] }) : skip(description, noText)
    })

  const text = [project.description, project.prompt_template].filter((each) => textOf(each))
  if (text.length > 0) {
    const description = `The purpose and instructions of the Claude project ${name}`
    const names = [...folder, 'about this project']
    finds.unshift(composedNote({ names, description, text: text.join('\n\n'), createdAt }))
  }
  return finds.length > 0 ? finds : [skip(`The project "${name}"`, noText)]
}

function memoriesOf(item: Fields): Find[] {
  const note = (names: string[], description: string, text: string) =>
    text
      ? composedNote({ names: ['claude', ...names], description, text })
      : skip(description, noText)
  const general = textOf(item.conversations_memory)
  const { project_memories: projects } = item
  const ofProjects = Object.entries(isObject(projects) ? projects : listOf(projects))

  return [
    ...(general ? [note(['memory'], 'What Claude remembered from conversations', general)] : []),
    ...ofProjects.map(([key, memory]) => {
      const { content, memory: inner, text, project_uuid: uuid } = fieldsOf(memory)
      const id = textOf(uuid, key)
      const description = `What Claude remembered of the project ${id}`
      return note(['project memories', id], description, textOf(memory, content, inner, text))
    }),
    ...listOf(item.memory_files)
      .map(fieldsOf)
      .map(({ path, content }) => {
        const names = textOf(path)
          .split(/[/\\]/)
          .filter((name) => !/^\.*$/.test(name))
        const place = names.length > 0 ? names.slice(-8) : ['Untitled']
        return note(['memories', ...place], `Claude's memory ${place.join('/')}`, textOf(content))
      }),
  ]
}
