import type { Assignment } from 'unbash'
import { assign, referent, valueOf } from './state.ts'
import { type Step, tryCode } from './step.ts'
import { figure } from './text.ts'
import { expandText, expandWord, readSubscripts } from './words.ts'

/** Expands an assignment's value now, and returns what carries it out. */
export function prepareAssignment(
  step: Step,
  { name, value, index, append }: Assignment,
): () => void {
  const { state } = step
  const earlier = () => state.variables.get(referent(state, name)) ?? []

  if (value.type === 'ArrayValue') {
    const isKeyed = value.elements.some(({ text }) => text.startsWith('['))
    const values = value.elements.flatMap((word) =>
      word.text.startsWith('[')
        ? [expandText(step, word).replace(/^\[.*?\]=/s, '')]
        : expandWord(step, word),
    )
    return () => {
      if (isKeyed) state.marks.add(`sparse:${name}`)
      assign(state, name, append ? [...earlier(), ...values] : values)
    }
  }

  if (index) expandText(step, index)
  const text = expandText(step, value)
  return () => {
    if (!index) {
      assignText(step, name, append ? (valueOf(state, name) ?? '') + text : text)
      return
    }

    // Places in an array are not followed: any element may then be at any of them.
    state.marks.add(`sparse:${name}`)
    const grown = append ? earlier().map((element) => element + text) : []
    assign(state, name, [...new Set([...earlier(), ...grown, text])])
  }
}

export function assignText(step: Step, name: string, text: string): void {
  const { state } = step
  readSubscripts(step, text)
  readSubscripts(step, name)
  if (/^PS[0-4]$/.test(name)) tryCode(step, `: "${text}"`)

  const array = /^(\w+)\[/.exec(name)?.[1]
  const elements = state.variables.get(referent(state, array ?? name)) ?? []
  if (array) state.marks.add(`sparse:${array}`)

  const value = state.marks.has(`integer:${name}`) ? figure : text
  assign(state, array ?? name, [value, ...elements.slice(array ? 0 : 1)])
}
