import type { Json } from '../../contract/index.ts'
import { unbuilt } from '../unbuilt.ts'

/** The value of a name that a template may begin with. Undefined where there is none. */
export type Scope = (name: string) => Json | undefined

export interface Expression {
  /** As written between the braces. */
  text: string
  /** The paths that it reads, such as `['input', 'who']`. */
  paths: (string | number)[][]
  /** Throws `invalid_input` on an undefined name. */
  evaluate(scope: Scope): Json
}

/** Throws `invalid_input` on a template that cannot be read. */
export function parseTemplate(text: string): (string | Expression)[] {
  return unbuilt(text)
}

/** Fills every string in a value. A lone expression keeps its type. What it fills in is never read again. */
export function fill(value: Json, scope: Scope): Json {
  return unbuilt(value, scope)
}

/** A value as it stands inside a longer text. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** For `when`, `if` and `until`. */
export function holds(condition: Json, scope: Scope): boolean {
  return unbuilt(condition, scope)
}
