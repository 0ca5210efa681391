import type { ReactNode } from 'react'
import { type Agent, isAdult, type WallState } from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Switch } from '../../ui/fields.tsx'
import { Time } from '../../ui/marks.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'
import { updateAgent } from '../agents/update-agent.ts'
import { useMe } from '../people/use-people.ts'
import { PrivateHosts } from './private-hosts.tsx'
import { WallBadge } from './wall-badge.tsx'
import { whatItMeans } from './wording.ts'

export function WallSettings({ agent }: { agent: Agent }): ReactNode {
  const status = useAnswer('wall.status', {})

  return (
    <Section
      title="Wall"
      hint="The sandbox around its commands, terminals and local tool servers."
      action={<WallBadge agent={agent} />}
    >
      <Loaded query={status}>
        {(state) => (
          <>
            <Standing state={state} agent={agent} />
            {state.stands && <Network agent={agent} />}
          </>
        )}
      </Loaded>
    </Section>
  )
}

function Standing({ state, agent }: { state: WallState; agent: Agent }): ReactNode {
  const { stands, detail, remedy, networkFault } = state
  const proving = useAction(() => call('wall.prove', {}))

  const proveAgain = (
    <Button small busy={proving.isPending} onClick={() => proving.mutate()}>
      Prove again
    </Button>
  )
  return (
    <>
      <Notice tone={stands && !networkFault ? 'good' : 'attention'} actions={proveAgain}>
        <p>
          {stands ? `The wall stands: ${detail} hid a test file.` : `There is no wall. ${detail}`}
        </p>
        {(remedy ?? networkFault) && <p>{remedy ?? networkFault}</p>}
        <p className="hint">{whatItMeans(state, agent)}</p>
      </Notice>
      <ErrorNotice error={proving.error} />
    </>
  )
}

function Network({ agent }: { agent: Agent }): ReactNode {
  const role = useMe()?.role
  const hint = agent.localOnly
    ? `${agent.name} is local only, so even with this on it reaches only its private hosts.`
    : 'Lets its commands reach the internet, and so send out whatever they can read.'

  return (
    <div className="card divided">
      <div>
        <Switch
          label="Network"
          hint={hint}
          on={agent.network}
          onSwitch={(network) => updateAgent(agent, { network })}
        />
      </div>
      {role && isAdult(role) && <PrivateHosts agent={agent} />}
      <Refusals agent={agent} />
    </div>
  )
}

function Refusals({ agent }: { agent: Agent }): ReactNode {
  const listed = useAnswer('wall.refusals', { agent: agent.name })

  return (
    <div className="stack tight">
      <strong>Recently refused</strong>
      <Loaded query={listed}>
        {({ refusals }) =>
          refusals.length === 0 ? (
            <p className="hint">No host has been refused since Croft started.</p>
          ) : (
            <ul className="stack tight" aria-label="Recently refused">
              {refusals.map(({ host, reason, count, at }) => (
                <li key={host} className="row">
                  <div className="grow">
                    <code className="wall-host">{host}</code>
                    <p className="hint">
                      {reason} {count > 1 && `Tried ${counted(count, 'time')}.`}
                    </p>
                  </div>
                  <Time at={at} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  )
}
