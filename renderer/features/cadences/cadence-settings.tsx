import type { ReactNode } from 'react'
import {
  type Agent,
  type Cadence,
  cadenceNames,
  cadenceWords,
  describeLikelyCost,
  type Output,
} from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Switch } from '../../ui/fields.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'
import { updateAgent } from '../agents/update-agent.ts'
import { CadenceFeed } from './cadence-feed.tsx'

export function CadenceSettings({ agent }: { agent: Agent }): ReactNode {
  const status = useAnswer('cadences.status', { agent: agent.name })
  const running = useAction((cadence: Cadence) =>
    call('cadences.run', { agent: agent.name, cadence }),
  )

  return (
    <Section
      title="Tending its memory"
      hint="Three cadences work in the background, and never hold up a reply."
    >
      <Loaded query={status}>
        {(read) => (
          <div className="card divided">
            <Switch
              label="Let it tend its memory"
              hint={describeLikelyCost(read)}
              on={read.isOn}
              onSwitch={(cadences) => updateAgent(agent, { cadences })}
            />
            {read.isOn && read.waits && (
              <div>
                <Notice tone="attention">{read.waits}</Notice>
              </div>
            )}
            {cadenceNames.map((cadence) => (
              <div
                key={cadence}
                className="row"
                role="group"
                aria-label={cadenceWords[cadence].title}
              >
                <div className="grow">
                  <strong>{cadenceWords[cadence].title}</strong>
                  <p className="hint">
                    {cadenceWords[cadence].summary} {read.isOn && whenNext(cadence, read)}
                  </p>
                </div>
                <Button
                  small
                  busy={running.isPending && running.variables === cadence}
                  onClick={() => running.mutate(cadence)}
                >
                  Run now
                </Button>
              </div>
            ))}
          </div>
        )}
      </Loaded>
      <ErrorNotice error={running.error} />
      <CadenceFeed agent={agent.name} />
    </Section>
  )
}

function whenNext(cadence: Cadence, { due, turnsUntil }: Output<'cadences.status'>): string {
  if (due.includes(cadence)) return 'It is due.'
  return cadence === 'subconscious' ? '' : `Next in ${counted(turnsUntil[cadence], 'turn')}.`
}
