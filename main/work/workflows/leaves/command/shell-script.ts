import type { HereDoc, SyntaxNode } from 'unbash'
import { parseScript } from '../../../../guards/fences/index.ts'
import { leafLimits } from '../limits.ts'
import { allCode, type Pieces, refusal, requirePlain, tooIntricate, type Value } from './pieces.ts'
import {
  codeOf,
  encloses,
  evaluatorOf,
  type Filler,
  innermost,
  isInSum,
  needsNumber,
  pathsIn,
  plainly,
  variableAt,
  wordsOf,
} from './shell-tree.ts'

export interface Script {
  text: string
  /** The values, by the variables that the text refers to. */
  variables: Record<string, string>
}

interface Edit {
  pos: number
  end: number
  text: string
}

/** A value, and the reference that stands for it in the script. */
interface Slot extends Edit {
  variable: string
  value: Value
}

/** With the "?", a shell that was not handed the variable stops, and does not take it for empty. */
const referenceTo = (variable: string) => `\${${variable}?}`
const references = /\$\{(TEMPLATE_VALUE_\d+)\?\}/g

/**
 * No value ever enters the text. A bare reference is put in each template's place, and the parser
 * then tells which quotes that reference needs, and whether the shell would read its value twice.
 */
export function scriptOf(pieces: Pieces, shell: string): Script {
  const { draft, slots } = draftOf(pieces)
  const [first] = slots
  if (!first) return { text: draft, variables: {} }

  const { templates, characters } = leafLimits.script
  if (slots.length > templates || draft.length > characters) throw tooIntricate()
  const { script, fault } = parsed(draft)
  if (fault)
    throw refusal(first.value, `is in a script that cannot be read: ${fault}`, 'Mend the script.')

  const filled = new Map(slots.map(({ variable, value }) => [variable, value.text]))
  const fill: Filler = (text) => ({
    text: text.replace(references, (_, variable: string) => filled.get(variable) ?? ''),
    hasTemplate: text.search(references) !== -1,
  })
  const paths = [...pathsIn(script)]
  const edits: Edit[] = []
  const opened = new Set<HereDoc>()

  for (const slot of slots) {
    const path = pathTo(paths, slot)
    requireReadOnce(slot, path, { paths, fill, shell })
    if (needsNumber(path)) filled.set(slot.variable, wholeNumber(slot.value))
    edits.push({ ...slot, text: quotedFor(slot, path) })

    const document = path.findLast((node) => node.type === 'HereDoc')
    if (!document?.delimiter?.quoted || opened.has(document)) continue
    opened.add(document)
    edits.push(...unquote(document, slot.value))
  }
  return { text: applied(edits, draft), variables: Object.fromEntries(filled) }
}

function parsed(draft: string): ReturnType<typeof parseScript> {
  try {
    return parseScript(draft)
  } catch {
    // It throws only where the script nests too deep.
    throw tooIntricate()
  }
}

function draftOf(pieces: Pieces): { draft: string; slots: Slot[] } {
  const slots: Slot[] = []
  let draft = ''
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      draft += piece
      continue
    }
    const variable = `TEMPLATE_VALUE_${slots.length + 1}`
    const [pos, text] = [draft.length, referenceTo(variable)]
    slots.push({ variable, value: piece, text, pos, end: pos + text.length })
    draft += text
  }
  return { draft, slots }
}

/** A here-document's body lies outside the nodes that hold it, so each path is tried by its end. */
function pathTo(paths: SyntaxNode[][], { pos }: Slot): SyntaxNode[] {
  const size = (path: SyntaxNode[]) => (path.at(-1)?.end ?? 0) - (path.at(-1)?.pos ?? 0)
  const around = paths.filter((path) => encloses(path.at(-1), pos))
  return around.sort((one, other) => size(one) - size(other) || other.length - one.length)[0] ?? []
}

interface Reading {
  paths: SyntaxNode[][]
  fill: Filler
  shell: string
}

function requireReadOnce(slot: Slot, path: SyntaxNode[], { paths, fill, shell }: Reading): void {
  const { value } = slot
  for (const command of path.filter((node) => node.type === 'Command')) {
    const code = codeOf(command, fill)
    const words = wordsOf(command)
    const isAlone = (at: number) => {
      const word = words[at]
      return word && encloses(word, slot.pos) && !plainly(word).replace(references, '').trim()
    }
    if (isAlone(0)) throw allCode(value, shell)
    const isWhole = code?.words.length === 1 || code?.program === 'eval'
    if (isWhole && isAlone(code.words[0] ?? 0)) throw allCode(value, code.program)
  }

  const variable = variableSetAt(path)
  const uses = variable ? paths.filter((use) => variableAt(use.at(-1)) === variable) : []
  if (uses.some(needsNumber)) wholeNumber(value)

  const expansions = uses.filter((use) => use.at(-1)?.type.endsWith('Expansion'))
  for (const place of [path, ...expansions]) {
    const program = evaluatorOf(place, fill)
    if (program) requirePlain(value, program)
  }
}

function variableSetAt(path: SyntaxNode[]): string | undefined {
  const [holder, inner] = innermost(path).filter(({ type }) =>
    ['Assignment', 'For', 'Word'].includes(type),
  )
  if (holder?.type === 'Assignment') return holder.name
  const loop = path[path.findIndex((node) => node === (inner ?? holder)) - 1]
  return loop?.type === 'For' ? loop.name.value : undefined
}

function wholeNumber(value: Value): string {
  if (/^\s*-?\d{1,18}\s*$/.test(value.text)) return String(BigInt(value.text))
  throw refusal(
    value,
    'stands where the shell does arithmetic, and its value is not a whole number',
    'Give it a whole number, or keep it out of the arithmetic.',
  )
}

function quotedFor({ text, pos, value }: Slot, path: SyntaxNode[]): string {
  const unsafe = (place: string, remedy: string) =>
    refusal(value, `stands ${place}, where it cannot be kept as data`, remedy)
  const viaVariable = 'Put it in a variable first, as in name={{ input.who }}, and use "$name".'

  if (path.some((node) => node.type === 'CommandExpansion' && node.text.startsWith('`')))
    throw unsafe('between backticks', 'Write $(…) in their place.')

  const around = innermost(path)
  const last = around.at(-1)
  const isIn = (type: SyntaxNode['type']) => around.some((node) => node.type === type)
  if (isInSum(path)) return value.text.includes('-') ? `(${text})` : text
  if (around.some((node) => node.type === 'ParameterExpansion' && node.pos !== pos))
    throw unsafe('inside ${…}', viaVariable)

  if (last?.type === 'SingleQuoted') return `'"${text}"'`
  if (last?.type === 'ParameterExpansion')
    return isIn('DoubleQuoted') || isIn('LocaleString') || isIn('HereDocBody') ? text : `"${text}"`
  if (around.findLast((node) => node.type === 'HereDoc')?.delimiter?.quoted && isIn('HereDocBody'))
    return text

  if (isIn('AnsiCQuoted')) throw unsafe("inside $'…'", 'Use plain quotes around it.')
  if (isIn('HereDocDelimiter')) throw unsafe("in a here-document's end mark", 'Use a fixed word.')
  if (isIn('Word') || isIn('HereDocBody'))
    throw unsafe('right after a \\ or a $', 'Write \\\\ or \\$ for the character itself.')
  // A comment.
  return text
}

/** A quoted here-document expands nothing. So it loses its quotes, and its own text is escaped. */
function unquote({ delimiter, body }: HereDoc, value: Value): Edit[] {
  if (!delimiter || !/^\w+$/.test(delimiter.value)) {
    throw refusal(value, 'is in a here-document with an odd end mark', 'End it with a word: EOF.')
  }

  const special = new RegExp(`${references.source}|[\\\\$\`]`, 'g')
  const escapes = [...body.text.matchAll(special)]
    .filter(([found]) => found.length === 1)
    .map(({ index }) => ({ pos: body.pos + index, end: body.pos + index, text: '\\' }))
  return [{ pos: delimiter.pos, end: delimiter.end, text: delimiter.value }, ...escapes]
}

function applied(edits: Edit[], draft: string): string {
  let [result, at] = ['', 0]
  for (const { pos, end, text } of edits.toSorted((one, other) => one.pos - other.pos)) {
    result += draft.slice(at, pos) + text
    at = end
  }
  return result + draft.slice(at)
}
