import type { ReactNode } from 'react'
import type { FalseAlarm } from '../../../../main/contract/index.ts'
import { useAction, usePages } from '../../../client/queries.ts'
import { call } from '../../../client/runtime.ts'
import { Button } from '../../../ui/button.tsx'
import { Time } from '../../../ui/marks.tsx'
import { ErrorNotice } from '../../../ui/notice.tsx'
import { Section } from '../../../ui/section.tsx'
import { Loaded, ShowMore } from '../../../ui/states.tsx'
import { toast } from '../../../ui/toasts.tsx'

export function FalseAlarms(): ReactNode {
  const pages = usePages('gate.falseAlarms', {})

  return (
    <Section title="False alarms" hint="These words are no longer held against an agent.">
      <Loaded query={pages}>
        {(loaded) => {
          const all = loaded.flatMap((page) => page.falseAlarms)
          return all.length === 0 ? (
            <p className="card hint">
              None yet. When a check is wrong, choose “This was a false alarm” beside it.
            </p>
          ) : (
            <ul className="card divided" aria-label="False alarms">
              {all.map((each) => (
                <FalseAlarmRow key={each.id} {...each} />
              ))}
            </ul>
          )
        }}
      </Loaded>
      <ShowMore query={pages} />
    </Section>
  )
}

function FalseAlarmRow({ id, agent, at, finding }: FalseAlarm): ReactNode {
  const undoing = useAction(async () => {
    await call('gate.undoFalseAlarm', { id })
    toast('Those words are checked again.')
  })

  return (
    <li className="false-alarm stack tight">
      <div className="row">
        <div className="grow">
          <p>
            {finding?.quote
              ? `“${finding.quote}”`
              : (finding?.reason ?? 'Words that have since been erased')}
          </p>
          {finding?.entry && <p className="hint">Does not go against: {finding.entry.text}</p>}
          <p className="hint">
            {agent} · <Time at={at} />
          </p>
        </div>
        <Button small busy={undoing.isPending} onClick={() => undoing.mutate()}>
          Undo
        </Button>
      </div>
      <ErrorNotice error={undoing.error} />
    </li>
  )
}
