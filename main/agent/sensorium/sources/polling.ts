import { toCroftError } from '../../../base/failures.ts'
import { describeSeconds, type FieldName, senseFields } from '../../../contract/index.ts'
import type { Probe, Reading } from '../machine/machine.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { Intake } from './intake.ts'
import type { Source, Sources } from './registry.ts'

export interface Polling {
  /** Starts the probes whose turn it is. */
  tick(): void
  /** Resolves once every probe has been tried, so that a first look is not all unknown. */
  firstRound(): Promise<void>
  idle(): Promise<void>
  close(): void
}

interface PollingParts {
  sources: Sources
  intake: Intake
  /** Whose presence the computer's own sensors now tell of. Without anyone, they are not read. */
  personAtDesk: () => string | undefined
}

interface Poll {
  probe: Probe
  dueMs: number
  /** The newest try. It ends with the reading, or when patience does. */
  trying?: Promise<void>
}

/** For what the machine lacks, and for a probe that hangs, whose processes would else pile up. */
const longRestMs = 600_000
/** Start-up has other things to do. */
const firstRestMs = 3000

export function createPolling({ machine, log }: SensoriumNeeds, parts: PollingParts): Polling {
  const { sources, intake } = parts
  const dueMs = machine.steadyMs() + firstRestMs
  const polls: Poll[] = machine.probes.map((probe) => ({ probe, dueMs }))
  let isClosed = false

  function take(source: Source, reading: Reading): void {
    if ('lacks' in reading) {
      Object.assign(source, { isLacking: true, problem: reading.lacks })
      return
    }
    for (const [field, value] of Object.entries(reading.values))
      intake.report(source, { field: field as FieldName, value, quality: 1 })
  }

  async function attempt(poll: Poll, source: Source): Promise<void> {
    const { probe } = poll
    const restFor = (milliseconds: number) => (poll.dueMs = machine.steadyMs() + milliseconds)
    const timeUp = Promise.withResolvers<undefined>()
    const timer = setTimeout(() => timeUp.resolve(undefined), machine.patienceMs)
    restFor(longRestMs)

    try {
      const reading = probe.read()
      // One that answers too late is not believed, but has earned its usual turn again.
      reading.then(
        (it) => 'lacks' in it || restFor(probe.everyMs),
        () => restFor(probe.everyMs),
      )
      const answer = await Promise.race([reading, timeUp.promise])
      if (isClosed || !sources.all().includes(source)) return
      if (answer) {
        take(source, answer)
        return
      }

      source.problem = `It gave no answer in ${describeSeconds(machine.patienceMs / 1000)}.`
      intake.fellSilent(source, source.problem)
    } catch (error) {
      source.problem = `It failed: ${toCroftError(error).message}`
    } finally {
      clearTimeout(timer)
    }
  }

  function start(poll: Poll): void {
    const { name, fields } = poll.probe
    const isPresence = fields.some((field) => senseFields[field].isPresence)
    const personId = isPresence ? parts.personAtDesk() : null
    if (personId === undefined || isClosed) return

    const source = Object.assign(sources.ofComputer(name, personId), { fields: [...fields] })
    poll.trying = attempt(poll, source).catch((error: unknown) => log.failure('sensing', error))
  }

  async function idle(): Promise<void> {
    await Promise.all(polls.flatMap(({ trying }) => trying ?? []))
  }

  let firstRound: Promise<void> | undefined

  return {
    idle,
    close: () => void (isClosed = true),
    tick: () => polls.filter((poll) => poll.dueMs <= machine.steadyMs()).forEach(start),

    firstRound() {
      if (!firstRound) polls.filter(({ trying }) => !trying).forEach(start)
      return (firstRound ??= idle())
    },
  }
}
