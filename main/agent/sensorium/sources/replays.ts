import { createBreather } from '../../../base/slices.ts'
import type { Output, Parsed } from '../../../contract/index.ts'
import type { Chronology } from '../chronology.ts'
import type { SensoriumNeeds } from '../needs.ts'
import { createPlexus, type Notable, type Plexus } from '../plexus/index.ts'
import { exampleTrace, parseTrace, type Step } from './traces.ts'

type Progress = Output<'senses.replay'>

/** A person's replay has a plexus of its own, which no rule and no agent ever sees. */
export interface Replays {
  start(personId: string, input: Parsed<'senses.replay'>): Promise<Progress>
  of(personId: string): { plexus: Plexus; progress: Progress } | undefined
  end(personId: string): void
  close(): void
}

interface Replay {
  name: string
  plexus: Plexus
  steps: Step[]
  played: number
  /** The time of day that stands for the trace's start. */
  origin: number
  stop?: () => void
}

const playEveryMs = 50

export function createReplays(needs: SensoriumNeeds, chronology: Chronology): Replays {
  const { clock, machine, log } = needs
  const replays = new Map<string, Replay>()

  function playNext(personId: string, replay: Replay): void {
    const step = replay.steps[replay.played++]
    const notables = step ? take(replay.plexus, step, replay.origin + step.at) : []
    for (const notable of notables) chronology.add(personId, { ...notable, replay: replay.name })
  }

  function playInTime(personId: string, replay: Replay): void {
    const startedMs = machine.steadyMs()
    replay.stop = machine.every(playEveryMs, () => {
      const isDue = () =>
        (replay.steps[replay.played]?.at ?? Infinity) <= machine.steadyMs() - startedMs
      try {
        while (isDue()) playNext(personId, replay)
      } catch (error) {
        log.failure('replaying a trace', error)
      }
      if (!progressOf(replay).isPlaying) replay.stop?.()
    })
  }

  function end(personId: string): void {
    replays.get(personId)?.stop?.()
    replays.delete(personId)
  }

  return {
    end,
    close: () => [...replays.keys()].forEach(end),

    of(personId) {
      const replay = replays.get(personId)
      return replay && { plexus: replay.plexus, progress: progressOf(replay) }
    },

    async start(personId, { trace, name = trace === undefined ? 'Example' : 'Trace', atOnce }) {
      const steps = parseTrace(trace ?? exampleTrace())
      const origin = clock.now().getTime() - (atOnce ? (steps.at(-1)?.at ?? 0) : 0)
      const replay: Replay = { name, plexus: createPlexus(), steps, played: 0, origin }
      end(personId)
      replays.set(personId, replay)

      if (!atOnce) playInTime(personId, replay)
      const breathe = createBreather()
      while (atOnce && replays.get(personId) === replay && progressOf(replay).isPlaying) {
        playNext(personId, replay)
        await breathe()
      }
      return progressOf(replay)
    },
  }
}

function take(plexus: Plexus, step: Step, at: number): Notable[] {
  if ('evidence' in step) return plexus.take({ ...step.evidence, at })
  return plexus.takeFrames({ ...step, frames: [{ ...step.frame, at }] }).notables
}

function progressOf({ name, steps, played }: Replay): Progress {
  return { name, share: played / steps.length, isPlaying: played < steps.length }
}
