import { sha256 } from '../../../base/ids.ts'
import { excerpt, plural } from '../../../base/text.ts'
import { codeFenceFor, type ImportSkip, limits } from '../../../contract/index.ts'
import { type Find, type FoundConversation, skip } from './finds.ts'

type Role = 'user' | 'assistant'

interface Said {
  role: Role
  blocks: { type: 'text' | 'reasoning'; text: string }[]
  at: string | undefined
}

export interface Heading {
  /** The vendor's name, and its id for the conversation if it gave one. */
  vendor: string
  id: string
  title: string
  createdAt: string | undefined
  updatedAt: string | undefined
}

const omissions = {
  branch: ['message', 'On another branch: an edit or a second answer took its place.'],
  hidden: ['message', 'Hidden from the conversation where it was held.'],
  tool: ['tool step', "Calls to another product's tools, and their results, cannot be replayed."],
  unknown: ['part', 'It is of a kind that Croft does not know.'],
  broken: ['link', 'The chain of messages loops or breaks there. What follows it came in.'],
} as const

/** Gathers what was said in a conversation, and counts what is left out. */
export interface Transcript {
  say(role: Role, text: string, at: string | undefined): void
  /** Reasoning joins the reply that follows it. */
  think(text: string, at: string | undefined): void
  omit(kind: keyof typeof omissions, count?: number): void
  omitFile(name: string): void
  finish(heading: Heading, now: string): Find
}

export function createTranscript(): Transcript {
  const said: Said[] = []
  const omitted = new Map<keyof typeof omissions, number>()
  const files: string[] = []

  function add(role: Role, type: 'text' | 'reasoning', text: string, at: string | undefined): void {
    if (!/\S/.test(text)) return
    const last = said.at(-1)
    const block = { type, text: text.toWellFormed() }
    if (role === 'assistant' && last?.blocks.at(-1)?.type === 'reasoning') {
      last.blocks.push(block)
      last.at = at ?? last.at
    } else said.push({ role, blocks: [block], at })
  }

  function leftOutOf(name: string): ImportSkip[] {
    const why = 'It is an attachment whose text the export does not give.'
    return [
      ...Array.from(omitted, ([kind, count]) => {
        const [noun, reason] = omissions[kind]
        return { what: `${plural(count, noun)} in ${name}`, why: reason }
      }),
      ...files.map((file) => ({ what: `${excerpt(file, 120)} in ${name}`, why })),
    ]
  }

  return {
    say(role, text, at) {
      for (const piece of piecesOf(text)) add(role, 'text', piece, at)
    },
    think: (text, at) => add('assistant', 'reasoning', text, at),
    omit(kind, count = 1) {
      if (count > 0) omitted.set(kind, (omitted.get(kind) ?? 0) + count)
    },
    omitFile: (name) => void files.push(name),

    finish(heading, now) {
      const opening = said.flatMap(({ blocks }) => blocks).find(({ type }) => type === 'text')
      if (!opening) return skip(nameOf(heading), 'It has no messages that can be read.')

      const title =
        excerpt(heading.title.toWellFormed(), 200) || excerpt(opening.text.slice(0, 600), 60)
      const createdAt = heading.createdAt ?? said.find(({ at }) => at)?.at ?? heading.updatedAt
      const messages = stamped(said, createdAt ?? now)
      const identity = heading.id || [heading.title, createdAt, messages[0]?.digest].join('\n')
      return {
        kind: 'conversation',
        origin: sha256(`${heading.vendor} ${identity}`),
        title,
        createdAt: createdAt ?? now,
        updatedAt: heading.updatedAt ?? messages.at(-1)?.at ?? now,
        messages,
        leftOut: leftOutOf(`"${title}"`),
      }
    },
  }
}

export function nameOf({ title, id }: Heading): string {
  if (title) return `"${excerpt(title, 200)}"`
  return id ? `The untitled conversation ${excerpt(id, 80)}` : 'An untitled conversation'
}

/** Code in a fence that nothing inside it can close. */
export function fenced(code: string, language: string): string {
  const fence = codeFenceFor(code)
  const label = /^[\w+#-]{1,20}$/.test(language) && language !== 'unknown' ? language : ''
  return code === '' ? '' : `${fence}${label}\n${code}\n${fence}`
}

/** A text longer than a message may be becomes several. */
function* piecesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    let end = start + limits.messageCharacters
    if (/[\udc00-\udfff]/.test(text.charAt(end))) end--
    yield text.slice(start, end)
    start = end
  }
}

/** A message without a time takes that of the one before. */
function stamped(said: Said[], start: string): FoundConversation['messages'] {
  let [at, digest] = [start, '']
  return said.map((message) => {
    const blocks = JSON.stringify(message.blocks)
    at = message.at ?? at
    digest = sha256(digest + message.role + blocks).slice(0, 24)
    return { role: message.role, blocks, at, digest }
  })
}
