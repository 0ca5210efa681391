import { homedir } from 'node:os'
import {
  forEachChild,
  type HereDoc,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash'
import { type Atom, atomsOf, expandBraces } from './braces.ts'
import { limits } from './findings.ts'
import { expandGlob } from './globs.ts'
import { type Expanded, expandName, expandParameter } from './parameters.ts'
import { escapePattern, hasWildcard, unescapePattern } from './patterns.ts'
import { assign, valueOf } from './state.ts'
import { deeper, doubt, endShell, type Step, tryCode } from './step.ts'
import { figure, isKnown, linesOf, silence, type Stream, unknown, unknownStream } from './text.ts'

/** A run of a word's text. `bare` text is open to globs, and `split` text to `IFS` as well. */
interface Piece {
  text: string
  kind: 'quoted' | 'bare' | 'split' | 'break'
}

const quoted = (text: string): Piece => ({ text, kind: 'quoted' })

/** The arguments that a word becomes. */
export function expandWord(step: Step, word: Word): string[] {
  const { marks } = step.state

  return expandBraces(atomsIn(word), step.reading.spend)
    .flatMap((atoms) => fieldsOf(step, piecesOf(step, atoms)))
    .flatMap((pattern) => {
      if (!hasWildcard(pattern) || marks.has('option:noglob')) return [unescapePattern(pattern)]

      const matches = expandGlob(step, pattern)
      return matches.length > 0 || marks.has('option:nullglob')
        ? matches
        : [unescapePattern(pattern)]
    })
}

/** A word where it is neither split nor matched, as in an assignment. */
export function expandText(step: Step, word: Word): string {
  return textOf(piecesOf(step, atomsIn(word)))
}

export function expandPattern(step: Step, word: Word): string {
  return piecesOf(step, atomsIn(word)).map(patternOf).join('')
}

export function expandHereDoc(step: Step, { body, delimiter, operator }: HereDoc): string {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1')
  const text = body.parts
    ? textOf(body.parts.flatMap((part) => partPieces(step, part, true)))
    : plain
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text
}

/** Reads what arithmetic runs and sets. Its result is never worked out. */
export function readArithmetic(step: Step, root: SyntaxNode | undefined): void {
  const pending = root ? [root] : []

  for (const node of pending) {
    step.reading.spend(1)
    if (node.type === 'ArithmeticCommandExpansion') substitute(step, node.script)
    else if (node.type === 'ArithmeticWord')
      for (const part of node.parts ?? []) partPieces(step, part, true)
    else forEachChild(node, (child) => pending.push(child))

    const isAssignment =
      node.type === 'ArithmeticBinary' && /^([^=!<>]|<<|>>)?=$/.test(node.operator)
    const isStep = node.type === 'ArithmeticUnary' && /^(\+\+|--)$/.test(node.operator)
    const target = isAssignment ? node.left : isStep ? node.operand : undefined
    if (target?.type === 'ArithmeticWord') assign(step.state, target.value, [figure])
  }
}

/** Wherever bash takes text as a number or a name, it runs the substitutions in a subscript. */
export function readSubscripts(step: Step, text: string): void {
  const start = text.search(/\w\[/)
  if (start >= 0 && /\$\(|`/.test(text.slice(start))) tryCode(step, `: "${text}"`)
}

function atomsIn(word: Word): Atom[] {
  return word.parts ? atomsOf(word.parts) : [word.text]
}

function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join('')
}

function patternOf({ text, kind }: Piece): string {
  if (kind === 'quoted') return escapePattern(text)
  return kind === 'split' && hasWildcard(text) ? text : text.replaceAll('\\', '\\\\')
}

function piecesOf(step: Step, atoms: Atom[]): Piece[] {
  const joined: Atom[] = []
  for (const atom of atoms) {
    const last = joined.at(-1)
    if (typeof atom === 'string' && typeof last === 'string')
      joined[joined.length - 1] = last + atom
    else if (atom !== '') joined.push(atom)
  }

  const pieces = joined.flatMap((atom, at) =>
    typeof atom === 'string' ? barePieces(step, atom, at === 0) : partPieces(step, atom, false),
  )
  step.reading.spend(pieces.reduce((sum, { text }) => sum + 1 + text.length / 20, 0))
  return pieces
}

function barePieces(step: Step, text: string, isFirst: boolean): Piece[] {
  const tilde = isFirst ? /^(\w+=)?~([\w+-]*)(?=\/|$)/.exec(text) : null
  const start = tilde ? [quoted((tilde[1] ?? '') + homeOf(step, tilde[2] ?? ''))] : []

  const rest = text.slice(tilde?.[0].length).split(/\\(.)/s)
  return start.concat(
    rest.flatMap((run, at): Piece[] => {
      if (at % 2 === 1) return run === '\n' ? [] : [quoted(run)]
      return run === '' ? [] : [{ text: run, kind: 'bare' }]
    }),
  )
}

function homeOf(step: Step, user: string): string {
  const variable = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user]
  if (variable) return valueOf(step.state, variable) ?? unknown
  return homedir().endsWith(`/${user}`) ? homedir() : unknown
}

function partPieces(step: Step, part: WordPart, isQuoted: boolean): Piece[] {
  const result = (text: string): Piece[] => [{ text, kind: isQuoted ? 'quoted' : 'split' }]

  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return [quoted(part.value)]
    case 'AnsiCQuoted':
      return [quoted(part.value.split('\0')[0] ?? '')]
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 0
        ? [quoted('')]
        : part.parts.flatMap((inner) => partPieces(step, inner, true))
    case 'SimpleExpansion':
      return valuePieces(step, expandName(step, part.text.slice(1)), isQuoted)
    case 'ParameterExpansion': {
      const operands = {
        text: (word: Word) => expandText(step, word),
        pattern: (word: Word) => expandPattern(step, word),
      }
      return valuePieces(step, expandParameter(step, part, operands), isQuoted)
    }
    case 'CommandExpansion': {
      // `${ …; }` runs in this shell, and so could change it.
      if (part.text.startsWith('${')) doubt(step, 'unknown_command')
      return result(oneOutcome(step, substitute(step, part.script)))
    }
    case 'ArithmeticExpansion':
      readArithmetic(step, part.expression)
      return result(figure)
    case 'ProcessSubstitution': {
      const stdin = part.operator === '>' ? unknownStream : step.stdin
      const path = `/dev/fd/${100 + step.reading.idOf(part)}`
      step.reading.isConcurrent = true
      step.reading.disk.write(`/pipes${path}`, substitute({ ...step, stdin }, part.script))
      return [quoted(path)]
    }
    default:
      return [quoted(part.text)]
  }
}

function valuePieces(step: Step, expanded: Expanded, isQuoted: boolean): Piece[] {
  const kind = isQuoted ? 'quoted' : 'split'
  if ('word' in expanded) {
    const pieces = piecesOf(step, atomsIn(expanded.word))
    return pieces.map((piece) =>
      piece.kind === 'quoted' || piece.kind === 'break' ? piece : { ...piece, kind },
    )
  }

  const { values, list } = expanded
  const glue = list === '*' ? separatorsOf(step).charAt(0) : ' '
  if (!list || (list === '*' && isQuoted)) return [{ text: values.join(glue), kind }]
  return values.flatMap((text, at): Piece[] => [
    ...(at > 0 ? [{ text: glue, kind: 'break' as const }] : []),
    { text, kind },
  ])
}

function substitute(step: Step, script: ParsedScript | undefined): Stream {
  if (!script) {
    doubt(step, 'unknown_command')
    return unknownStream
  }

  const scope = deeper({ ...step, isCaptured: true })
  const ends = endShell(scope, step.reading.run(script, [{ ...step.state, out: silence }], scope))
  return step.choose([...new Map(ends.map(({ out }) => [out.text, out])).values()]) ?? silence
}

function oneOutcome(step: Step, stream: Stream): string {
  if (stream.loose) {
    step.state.marks.add('shell:sampled')
    // A figure stands for none of the lines, or for one that an earlier command has made since.
    return anyLine(step, { text: `${stream.text}\n${figure}` })
  }

  let end = stream.text.length
  while (stream.text[end - 1] === '\n') end--
  return stream.text.slice(0, end).replaceAll('\0', '')
}

export function anyLine(step: Step, stream: Stream): string {
  const lines = [...new Set(linesOf(stream))]
  return lines.length > limits.states / 2 ? unknown : (step.choose(lines) ?? '')
}

export function separatorsOf(step: Step): string {
  return valueOf(step.state, 'IFS') ?? ' \t\n'
}

/** Splits at `IFS`. Each field is a pattern. */
function fieldsOf(step: Step, pieces: Piece[]): string[] {
  const separators = separatorsOf(step)
  const fields: string[] = []
  let field: string | undefined

  const finish = () => {
    if (field !== undefined) fields.push(field)
    field = undefined
  }

  for (const piece of pieces) {
    if (piece.kind === 'break') finish()
    else if (piece.kind !== 'split') field = (field ?? '') + patternOf(piece)
    else if (!isKnown(separators)) field = (field ?? '') + unknown
    else {
      for (const character of patternOf(piece)) {
        if (!separators.includes(character)) field = (field ?? '') + character
        else {
          if (!/\s/.test(character)) field ??= ''
          finish()
        }
      }
    }
  }
  finish()

  // What is not known may split into any number of words.
  const isOpenEnded = pieces.some(({ kind, text }) => kind === 'split' && !isKnown(text))
  return isOpenEnded ? [...fields, unknown] : fields
}
