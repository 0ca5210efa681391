import { startHousehold } from './household.ts'

export const greet = { kind: 'workflow', name: 'greet' }

export const passing = { type: 'exec', config: { command: ['true'] } }
export const question = { description: 'Is it friendly?' }

/** A workflow that starts no process. */
export function workflowText(name = 'greet', greeting = 'hello') {
  const message = `${greeting} {{ input.who }}`
  return JSON.stringify({ name, steps: [{ id: 'say', type: 'log', config: { message } }] })
}

/** A household, with short ways to publish, run and list claims. */
export async function startClaiming() {
  const household = await startHousehold()
  const { call } = household

  return {
    ...household,
    claims: async (subject = greet) => (await call('claims.list', subject)).claims,

    publish: (claims?, { name, greeting, by = call } = {}) =>
      by('workflows.publish', { yaml: workflowText(name, greeting), claims }),

    /** Returns the run's id once it has been verified. */
    async run(who = 'Ada', name = 'greet', by = call) {
      const { runId } = await by('workflows.run', { name, input: { who }, wait: true })
      await household.runtime().idle()
      return runId
    },
  }
}
