import { isObject } from '../../../base/json.ts'
import type { Json } from '../../../contract/index.ts'
import type { Scope } from '../templates.ts'

/** What the templates of one list of steps can read. */
export interface Frame {
  scope: Scope
  /** For a list inside this one. What its steps give is not seen from outside. */
  inner(names?: Record<string, Json>): Frame
  remember(stepId: string, output: Json): void
}

interface Given {
  output: Json
  underSteps?: Json
}

export function frameOf(names: Record<string, Json>, outer: Map<string, Given>[] = []): Frame {
  const own = new Map<string, Given>()
  const lists = [...outer, own]

  const allSteps = (): Json =>
    Object.fromEntries(
      lists
        .flatMap((list) => [...list])
        .map(([id, given]) => [id, (given.underSteps ??= underSteps(given.output))]),
    )

  return {
    scope(name) {
      if (Object.hasOwn(names, name)) return names[name]
      if (name === 'steps') return allSteps()
      return lists.findLast((list) => list.has(name))?.get(name)?.output
    },
    inner: (more) => frameOf({ ...names, ...more }, lists),
    remember: (stepId, output) => void own.set(stepId, { output }),
  }
}

/** Answers to both `steps.say.stdout` and `steps.say.output.stdout`. */
function underSteps(output: Json): Json {
  const copy = Array.isArray(output) ? [...output] : isObject(output) ? { ...output } : undefined
  return copy ? Object.defineProperty(copy, 'output', { value: output }) : { output }
}
