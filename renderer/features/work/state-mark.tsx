import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Hourglass,
  SkipForward,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunState } from '../../../main/contract/index.ts'
import { Spinner } from '../../ui/spinner.tsx'
import type { StepState } from './run-progress.ts'

const looks = {
  waiting: { word: 'Waiting for you', icon: Hourglass },
  running: { word: 'Running', icon: Spinner },
  done: { word: 'Done', icon: CircleCheck },
  failed: { word: 'Failed', icon: CircleX },
  cancelled: { word: 'Cancelled', icon: Ban },
  interrupted: { word: 'Interrupted', icon: CirclePause },
  stopped: { word: 'Stopped', icon: CirclePause },
  skipped: { word: 'Skipped', icon: SkipForward },
  unreached: { word: 'Not run', icon: CircleDashed },
}

/** A run's or a step's state, as a shape, a word and a colour. */
export function StateMark({ state }: { state: RunState | StepState }): ReactNode {
  const { word, icon: Icon } = looks[state]

  return (
    <span className="state-mark" data-state={state}>
      <Icon /> {word}
    </span>
  )
}
