import type { Closure } from '../../workflows/index.ts'

/** Why an agent may not have a check with this closure, as a sentence. Undefined if it may. */
export function objectionToAgentsCheck({
  sealed,
  unresolvable,
}: Pick<Closure, 'sealed' | 'unresolvable'>): string | undefined {
  if (sealed) return `An agent's check may not reach the sealed grader "${sealed.name}".`
  if (unresolvable === undefined) return undefined

  const cause = unresolvable.replace(/\.$/, '')
  return `An agent's check must show all that it can reach, and this one does not: ${cause}.`
}
