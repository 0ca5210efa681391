import { CroftError, type Json } from '../../../../contract/index.ts'
import type { Config } from '../../definition.ts'
import { asText, type Expression, parseTemplate } from '../../templates.ts'
import { type Code, codeIn } from './code-words.ts'
import { allCode, type Pieces, refusal, requirePlain, textOf, valuesOf } from './pieces.ts'
import { type Script, scriptOf } from './shell-script.ts'

/** What is really started. Where it holds a shell's script, the values travel beside that. */
export interface Invocation {
  command: string[]
  stdin: string | undefined
  variables: Record<string, string>
}

type Evaluate = (expression: Expression) => Json

/** Fills the templates of an `exec` step's command so that no value becomes code. */
export function invocationOf({ command, stdin }: Config, evaluate: Evaluate): Invocation {
  if (!Array.isArray(command)) {
    throw new CroftError('invalid_input', 'A command is a list of words, and never one template.', {
      remedy: 'Write it out, as in [printf, "%s", "{{ input.who }}"].',
    })
  }

  const words = command.map((word) => wordOf(word, evaluate))
  const code = codeIn(
    words.map((pieces) => ({ text: textOf(pieces), hasTemplate: valuesOf(pieces).length > 0 })),
  )
  const variables: Record<string, string> = {}
  function asCode(pieces: Pieces, reader: Code): string {
    const script = codeOf(pieces, reader)
    Object.assign(variables, script.variables)
    return script.text
  }

  return {
    command: words.map((word, at) =>
      code?.words.includes(at) ? asCode(word, code) : textOf(word),
    ),
    stdin:
      code?.readsStdin && typeof stdin === 'string'
        ? asCode(piecesOf(stdin, evaluate), code)
        : undefined,
    variables,
  }
}

function piecesOf(text: string, evaluate: Evaluate): Pieces {
  return parseTemplate(text).map((part) => {
    if (typeof part === 'string') return part
    // One that reads no name, such as {{ "{{" }}, is the author's own text.
    if (part.paths.length === 0) return asText(part.evaluate(() => undefined))
    return { template: part.text, text: asText(evaluate(part)) }
  })
}

function wordOf(word: Json, evaluate: Evaluate): Pieces {
  if (typeof word !== 'string') return [asText(word)]

  const [only, ...more] = parseTemplate(word)
  if (typeof only === 'object' && more.length === 0 && Array.isArray(evaluate(only))) {
    throw refusal(
      { template: only.text, text: '' },
      'is a list, and a template gives one argument',
      'Name each item, as in {{ list[0] }}, or use foreach, or hand the list over on stdin.',
    )
  }
  return piecesOf(word, evaluate)
}

function codeOf(pieces: Pieces, { program, isShell, words }: Code): Script {
  const [first] = valuesOf(pieces)
  const written = pieces.filter((piece) => typeof piece === 'string').join('')
  if (first && written.trim() === '' && words.length <= 1) throw allCode(first, program)

  if (isShell) return scriptOf(pieces, program)
  for (const value of valuesOf(pieces)) requirePlain(value, program)
  return { text: textOf(pieces), variables: {} }
}
