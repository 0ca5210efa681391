/** Runs one step to its end, as whoever `call` acts for. */
export const runStep = (call, type, config) =>
  call('steps.run', { type, config, wait: true, keep: true })

/** Publishes a workflow of these steps. JSON is YAML too. */
export function publishSteps(call, name, ...steps) {
  const numbered = steps.map((step, at) => ({ id: `step${at + 1}`, ...step }))
  return call('workflows.publish', { yaml: JSON.stringify({ name, steps: numbered }) })
}

/** The log's entry for the end of a run's last step, which holds its output even where it failed. */
export async function lastStepOf(call, { runId }) {
  const { events } = await call('runs.log', { runId })
  return events.findLast(({ type }) => type === 'step.end' || type === 'step.error')
}
