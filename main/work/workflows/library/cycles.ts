import type { Step } from '../definition.ts'
import type { Catalogue } from './library.ts'

/** A chain of subflows from a workflow back to itself that nothing can end, and its first step. */
export function endlessCycle(
  name: string,
  steps: Step[],
  catalogue: Pick<Catalogue, 'workflow'>,
): { step: Step; trail: string[] } | undefined {
  const seen = new Set<string>()
  const queue = certainCalls(steps).map((step) => ({ step, call: step, trail: [name] }))

  for (const { step, call, trail } of queue) {
    const { workflow, version } = call.config
    if (typeof workflow !== 'string' || typeof version === 'string') continue
    if (workflow === name && version === undefined) return { step, trail: [...trail, name] }

    const called = catalogue.workflow(workflow, typeof version === 'number' ? version : undefined)
    if (called === undefined || seen.has(called.version.hash)) continue
    seen.add(called.version.hash)
    for (const next of certainCalls(called.steps)) {
      queue.push({ step, call: next, trail: [...trail, workflow] })
    }
  }
  return undefined
}

/** The subflow steps that every run comes to. A loop goes round at least once; a foreach may not. */
function certainCalls(steps: Step[]): Step[] {
  const skippable = new Set<string>()

  return steps.flatMap((step) => {
    const { id, type, config, branches, when = true, depends } = step
    if (when !== true || depends.some((other) => skippable.has(other))) {
      skippable.add(id)
      return []
    }

    if (type === 'subflow') return [step]
    if (type === 'if' && config.condition === true) return certainCalls(branches.then ?? [])
    const hasItems = Array.isArray(config.items) && config.items.length > 0
    return type === 'loop' || hasItems ? certainCalls(branches.steps ?? []) : []
  })
}
