import type { Caller, Handlers } from '../../base/caller.ts'
import { excerpt, textsIn } from '../../base/text.ts'
import { methods } from '../../contract/index.ts'
import { type Action, type Pipeline, submitMethod } from '../../guards/pipeline/index.ts'

/** The methods behind the workflows and claims tools that change or start something. */
const summaries = {
  'workflows.publish': 'Publish a workflow',
  'steps.publish': 'Publish a step',
  'workflows.run': 'Run a workflow',
  'steps.run': 'Run a step',
  'runs.cancel': 'Cancel a run',
  'claims.add': 'Make a claim',
  'claims.edit': 'Reword a claim',
  'claims.retire': 'Retire a claim',
  'claims.attach': 'Attach a claim',
  'claims.detach': 'Detach a claim',
  'checks.add': 'Add a check',
  'checks.edit': 'Replace a check',
  'checks.retire': 'Retire a check',
  'evidence.add': 'Say what it saw',
}
type WorkMethod = keyof typeof summaries
const workMethods = Object.keys(summaries) as WorkMethod[]

const startsOrStops = /\.(run|cancel)$/
const wordy = ['yaml', 'source', 'description', 'text', 'content', 'claims', 'check', 'checks']
const handedOn = ['input', 'config']

export interface DecisionMethods {
  actions: Action[]
  /** The same handlers, with an agent's calls sent through the pipeline. */
  handlers: Handlers<WorkMethod>
}

export function createDecisionMethods(
  handlers: Handlers<WorkMethod>,
  pipeline: Pipeline,
): DecisionMethods {
  const actionOf = (name: WorkMethod): Action => ({
    name,
    input: methods[name].input,
    plan(input, { caller }) {
      const given = input as Record<string, unknown>
      const subject = given.name ?? given.type
      const summary =
        summaries[name] + (typeof subject === 'string' ? ` (${excerpt(subject, 60)})` : '')
      const words = textsIn([...wordy, ...handedOn].map((key) => given[key])).join('\n')
      return {
        summary,
        effects: [],
        governed: startsOrStops.test(name)
          ? { kind: 'tool', words }
          : { kind: 'decision', words, mendable: wordy },
        run: async () => ({ text: summary, value: await handlers[name](input as never, caller) }),
      }
    },
  })

  const guarded = workMethods.map((name) => [
    name,
    (input: never, caller: Caller) =>
      caller.agent
        ? submitMethod(pipeline, { ...caller, agent: caller.agent }, name, input)
        : handlers[name](input, caller),
  ])
  return {
    actions: workMethods.map(actionOf),
    handlers: Object.fromEntries(guarded) as Handlers<WorkMethod>,
  }
}
