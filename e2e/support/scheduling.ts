import { startSensing } from './sensing.ts'

export const [minute, hour, day] = [60_000, 3_600_000, 86_400_000]

/** A lasting Croft whose clock begins at noon UTC on Tuesday, 1 January 2030. */
export async function startScheduling(options = {}) {
  const household = await startSensing({}, options)
  const { call, machine, model, runtime } = household
  model.always('Done.')

  /** Moves the clock as a sleep does, and lets the next tick and its turns happen. */
  async function skip(milliseconds) {
    machine.jump(milliseconds - 1000)
    await machine.pass(1000)
    await runtime().idle()
  }

  const usual = { agent: 'Fern', name: 'Plants', prompt: 'Look at the plants.', timeZone: 'UTC' }
  return {
    ...household,
    skip,
    create: (more, as = call) => as('schedules.create', { ...usual, ...more }),
    listed: async (as = call) => (await as('schedules.list')).schedules,
    runsOf: async ({ id }) => (await call('schedules.runs', { id })).runs.toReversed(),

    /** Lets a span go by in steps, with a tick after each. */
    async live(span, step) {
      for (let left = span; left > 0; left -= step) await skip(step)
    },

    async restartAfter(milliseconds) {
      await household.restart(() => machine.jump(milliseconds))
      runtime().startUpkeep()
      await skip(1000)
    },
  }
}
