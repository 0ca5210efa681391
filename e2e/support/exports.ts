// Makes exports as ChatGPT and Claude write them.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import yazl from 'yazl'

const bytesOf = (content) =>
  Buffer.isBuffer(content)
    ? content
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content))

/** Writes `{ path: text, bytes or JSON }` under a folder, and returns the folder. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), bytesOf(content))
  }
  return folder
}

export function zipOf(files, options = {}) {
  const zip = new yazl.ZipFile()
  for (const [path, content] of Object.entries(files))
    zip.addBuffer(bytesOf(content), path, options)
  zip.end()
  return buffer(zip.outputStream)
}

export function said(role, text, more = {}) {
  return { author: { role }, content: { content_type: 'text', parts: [text] }, ...more }
}

/** One chain of messages. Plain texts take turns, beginning with the person. */
export function chatGptConversation(id, messages, more = {}) {
  const mapping = { node0: { parent: null, message: null } }
  messages.forEach((each, index) => {
    const message = typeof each === 'string' ? said(index % 2 ? 'assistant' : 'user', each) : each
    mapping[`node${index + 1}`] = {
      parent: `node${index}`,
      message: { create_time: 1_700_000_000.5 + 60 * index, ...message },
    }
  })
  const current_node = `node${messages.length}`
  return { title: `About ${id}`, id, create_time: 1_700_000_000, current_node, mapping, ...more }
}

export function claudeConversation(uuid, messages, more = {}) {
  const chat_messages = messages.map((each, index) => ({
    uuid: `${uuid}-${index}`,
    sender: index % 2 ? 'assistant' : 'human',
    ...(typeof each === 'string' ? { text: each } : each),
  }))
  const created_at = '2025-03-04T05:06:07.123456Z'
  return { uuid, name: `About ${uuid}`, created_at, chat_messages, ...more }
}
