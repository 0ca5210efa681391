import type { AgentCaller } from '../../base/caller.ts'
import { CroftError } from '../../contract/index.ts'
import type { Pipeline } from './pipeline.ts'

/** Passes a method that an agent calls with its own token through the pipeline, and gives its value. */
export async function submitMethod(
  pipeline: Pipeline,
  { person, agent }: AgentCaller,
  name: string,
  input: unknown,
): Promise<unknown> {
  const caller = { person, agent }
  const result = await pipeline.submit({ caller, name, input, origin: undefined })
  if (result.status === 'waiting') {
    throw new CroftError('approval_needed', `That waits for ${person.name}'s yes in the inbox.`, {
      remedy: `It will be done when they allow the item ${result.inboxId}. Do not repeat it.`,
    })
  }
  if (result.status !== 'ok') throw CroftError.from(result.error)

  const value = result.output.value as { warnings?: string[] }
  const { remark } = result
  return remark && value.warnings ? { ...value, warnings: [...value.warnings, remark] } : value
}
