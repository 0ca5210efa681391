import { isObject, jsonOrText } from '../../../base/json.ts'
import { soundUsage } from './reported-usage.ts'

type Fields = Record<string, unknown>

/** A piece of a call, with whatever labels the server gave it. */
interface Piece {
  index: unknown
  id: string
  name: string
  text: string
}

interface Call extends Piece {
  /** Its name came again after its arguments were whole: an echo, or the start of a twin. */
  namedAgain: boolean
}

/** Makes the chunks of one stream what OpenAI's own would be. One that is past mending is left. */
export function mendingOpenAiChunks(): (chunk: unknown) => unknown {
  const calls: Call[] = []

  function mendChoice({ delta, finish_reason, ...choice }: Fields): Fields {
    const pieces = isObject(delta) && Array.isArray(delta.tool_calls) ? delta.tool_calls : []
    const mended = pieces.filter(isObject).map((piece) => renumber(piece, calls))
    return {
      ...choice,
      delta: isObject(delta) ? { ...delta, role: 'assistant', tool_calls: mended } : delta,
      // An empty reason would replace a real one that came before it.
      finish_reason: finish_reason === '' ? null : finish_reason,
    }
  }

  return (chunk) => {
    if (!isObject(chunk)) return chunk

    const choices = chunk.choices ?? (chunk.usage || chunk.type === 'ping' ? [] : undefined)
    if (!Array.isArray(choices)) return chunk
    return {
      ...chunk,
      usage: soundUsage(chunk.usage),
      choices: choices.filter(isObject).map(mendChoice),
    }
  }
}

/** Gives each call an index of its own, and its id and name once. Servers omit or repeat all three. */
function renumber(given: Fields, calls: Call[]): Fields {
  const piece = pieceOf(given)
  const peers = calls.filter(({ index }) => piece.index === undefined || index === piece.index)
  const current = peers.findLast(({ id }) => id !== '' && id === piece.id) ?? peers.at(-1)
  if (current && piece.name && isWhole(current.text)) current.namedAgain = true

  if (!current || startsAnother(piece, current)) {
    const name = piece.name || (current?.name ?? '')
    const index = calls.push({ ...piece, name, namedAgain: false }) - 1
    if (current) current.namedAgain = false
    return { ...given, index, id: piece.id || null, function: labelled(name, piece.text) }
  }

  const lateName = current.name ? '' : piece.name
  const lateId = current.name ? '' : piece.id
  current.name ||= piece.name
  current.text += piece.text
  const index = calls.indexOf(current)
  return { ...given, index, id: lateId || null, function: labelled(lateName, piece.text) }
}

function pieceOf({ index, id, function: given }: Fields): Piece {
  const { name, arguments: input } = isObject(given) ? given : {}
  return {
    index: index ?? undefined,
    id: typeof id === 'string' ? id : '',
    name: typeof name === 'string' ? name.trim() : '',
    // Some servers send the arguments as an object, and not as its text.
    text: typeof input === 'string' ? input : input ? JSON.stringify(input) : '',
  }
}

function startsAnother({ id, name, text }: Piece, current: Call): boolean {
  if (current.namedAgain && text.trim()) return true
  if (!name || !current.name) return false

  const opens = /^\s*(\{|$)/.test(text)
  return name !== current.name || (opens && id !== '' && current.id !== '' && id !== current.id)
}

function isWhole(text: string): boolean {
  return text.trimEnd().endsWith('}') && isObject(jsonOrText(text))
}

function labelled(name: string, text: string): Fields {
  return { name: name || null, arguments: text }
}
