import { excerpt } from '../../../../base/text.ts'
import { CroftError } from '../../../../contract/index.ts'
import { leafLimits } from '../limits.ts'

/** A template with what it came to. */
export interface Value {
  /** As written between the braces. */
  template: string
  text: string
}

/** What the author wrote, and the values in it, kept apart. */
export type Pieces = (string | Value)[]

export function valuesOf(pieces: Pieces): Value[] {
  return pieces.filter((piece) => typeof piece !== 'string')
}

export function textOf(pieces: Pieces): string {
  return pieces.map((piece) => (typeof piece === 'string' ? piece : piece.text)).join('')
}

export function refusal({ template }: Value, fault: string, remedy: string): CroftError {
  return new CroftError('invalid_input', `{{ ${excerpt(template, 60)} }} ${fault}.`, { remedy })
}

/** No language that is known here gives these characters the power to end a string or start a call. */
export function requirePlain(value: Value, program: string): void {
  if (/^[\p{L}\p{M}\p{N}_./-]*$/u.test(value.text)) return

  throw refusal(
    value,
    `stands in text that ${program} runs as code, and its value holds more than letters, digits and _ . / -`,
    `Hand it over as an argument, or under env, and have the code read it from there.`,
  )
}

export function tooIntricate(): CroftError {
  const { templates, characters } = leafLimits.script
  const most = `${templates} templates in ${characters.toLocaleString('en')} characters`
  return new CroftError('too_large', `A shell's script nests too deep, or has more than ${most}.`, {
    remedy: 'Hand its values over under env, or make it a custom step.',
  })
}

export function allCode(value: Value, program: string): CroftError {
  return refusal(
    value,
    `would be run by ${program} as code, and a value is only ever data`,
    'Write the command out and put templates in its arguments, as in [sh, -c, "echo {{ input.who }}"].',
  )
}
