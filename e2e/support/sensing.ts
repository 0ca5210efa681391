import { fakeMachine } from './fake-machine.ts'
import { startHousehold } from './household.ts'

/** A household in a Croft that lasts, on a machine whose hardware and time the test moves. */
export async function startSensing(readings = {}, options = {}) {
  const machine = fakeMachine(readings)
  const household = await startHousehold({ machine, now: machine.now, ...options })
  const { call, model, runtime } = household
  runtime().startUpkeep()

  return {
    ...household,
    report: (source, field, value, more = {}) =>
      call('senses.report', { source, field, value, ...more }),
    belief: async (field, as = call) => (await as('senses.read')).fields[field],
    source: async (name) => (await call('senses.sources')).sources.find((it) => it.name === name),
    noted: async (as = call) => (await as('senses.chronology')).entries.toReversed(),
    notices: async () => (await call('notices.list')).notices.toReversed(),

    /** Has Fern call a tool in a turn. Gives the result, unless it waits for a person. */
    async use(name, input) {
      const talk = await household.talkTo()
      model.script({ calls: [{ name, input }] })
      model.always('Done.')
      await talk.say('Go on.')
      return { ...(await talk.results())[0], talk }
    },
  }
}
