import { Ban, Pause, Pencil, Play, Trash2, Zap } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Schedule, scheduleLimits } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Fold } from '../../ui/fold.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { PastRuns, RunState } from './past-runs.tsx'
import { ScheduleDialog } from './schedule-dialog.tsx'
import { coming, whoOf } from './wording.ts'

type Asking = 'edit' | 'delete' | 'refuse'

/** With `isBrief`, it gives only the next run. */
export function ScheduleRow(props: { schedule: Schedule; isBrief?: boolean }): ReactNode {
  const { schedule, isBrief } = props
  const { kind, name, prompt, described, timing, nextRuns, lastRun } = schedule
  const [asking, setAsking] = useState<Asking>()
  const isOnce = 'at' in timing

  return (
    <li aria-label={name} className="stack tight">
      <div className="row">
        <div className="grow">
          <p className="schedule-words">{kind === 'reminder' ? prompt : name}</p>
          <p className="hint">
            {whoOf(schedule)}
            {!(isBrief && isOnce) && ` · ${described}`}
          </p>
          {!isBrief && !isOnce && nextRuns.length > 0 && (
            <p className="hint">Next: {nextRuns.map(coming).join(' · ')}</p>
          )}
        </div>
        <Standing schedule={schedule} />
        {isBrief && nextRuns[0] && <time dateTime={nextRuns[0]}>{coming(nextRuns[0])}</time>}
        <Menu label={`More for ${name}`} items={itemsFor(schedule, setAsking)} />
      </div>
      {!isBrief && lastRun && (
        <Fold title="Past runs">
          <PastRuns schedule={schedule} />
        </Fold>
      )}
      <Question schedule={schedule} asking={asking} onClose={() => setAsking(undefined)} />
    </li>
  )
}

function Standing({ schedule }: { schedule: Schedule }): ReactNode {
  const { state, lastRun, isBackingOff, to } = schedule
  if (state === 'failing')
    return <Tag tone="failure">paused after {scheduleLimits.failuresInARow} failures</Tag>
  if (state === 'declined') return <Tag>declined by {to}</Tag>
  if (state === 'paused') return <Tag>paused</Tag>
  if (isBackingOff) return <Tag>less often while you are away</Tag>

  const isQuiet = state === 'on' && (lastRun?.state === 'done' || lastRun?.state === 'delivered')
  return lastRun && !isQuiet && <RunState run={lastRun} />
}

function itemsFor({ id, state, from }: Schedule, ask: (asking: Asking) => void): MenuItem[] {
  if (from) {
    return [
      { title: 'Decline this reminder', icon: Trash2, run: () => ask('delete') },
      { title: `Refuse all from ${from}`, icon: Ban, run: () => ask('refuse') },
    ]
  }

  const remove = { title: 'Delete', icon: Trash2, danger: true, run: () => ask('delete') }
  if (state === 'declined') return [remove]

  const isOn = state === 'on'
  const toggle = {
    title: isOn ? 'Pause' : 'Resume',
    icon: isOn ? Pause : Play,
    run: () => void call('schedules.update', { id, isOn: !isOn }).catch(toastFailure),
  }
  return [
    {
      title: 'Run now',
      icon: Zap,
      run: () => void call('schedules.run', { id }).catch(toastFailure),
    },
    { title: 'Edit', icon: Pencil, run: () => ask('edit') },
    ...(state === 'ended' ? [] : [toggle]),
    remove,
  ]
}

function Question(props: { schedule: Schedule; asking?: Asking; onClose: () => void }): ReactNode {
  const { schedule, asking, onClose } = props
  const { id, name, from } = schedule
  if (!asking) return null
  if (asking === 'edit') return <ScheduleDialog schedule={schedule} onClose={onClose} />
  if (asking === 'refuse' && from) return <RefuseDialog from={from} onClose={onClose} />

  const verb = from ? 'Decline' : 'Delete'
  const remove = () => call('schedules.delete', { id })
  return (
    <ActionDialog title={`${verb} “${name}”?`} verb={verb} danger action={remove} onClose={onClose}>
      <p>{from ? `${from} will see that you declined it.` : 'It will not run again.'}</p>
    </ActionDialog>
  )
}

function RefuseDialog({ from, onClose }: { from: string; onClose: () => void }): ReactNode {
  return (
    <ActionDialog
      title={`Refuse reminders from ${from}?`}
      verb="Refuse"
      danger
      action={() => call('schedules.refuse', { from })}
      onClose={onClose}
    >
      <p>Those that are set up end, and {from} is told so on trying to set another.</p>
    </ActionDialog>
  )
}
