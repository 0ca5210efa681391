import { AppWindow, Lock, Sprout } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { type Agent, describeFailure } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { useConnection } from '../../client/runtime.ts'
import { newConversation, usePlace } from '../../shell/navigation.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { ErrorBoundary } from '../../ui/error-boundary.tsx'
import { Tag } from '../../ui/marks.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { Empty, Loaded, Loading } from '../../ui/states.tsx'
import { Toasts } from '../../ui/toasts.tsx'
import { usePresence } from '../people/presence.ts'
import { useMe } from '../people/use-people.ts'
import { useAtmosphere } from '../sensorium/atmosphere.ts'
import { openMainWindow } from './main-window.ts'
import { PanelBody, type PanelTab } from './panel-body.tsx'
import './panel.css'

const postureEveryMs = 20_000

/** The compact view that the tray icon opens. */
export function Panel(): ReactNode {
  const presence = usePresence()
  const failed = (error: unknown) => <ErrorNotice error={error} onRetry={() => location.reload()} />

  return (
    <main className="panel" aria-label="Croft panel">
      {presence.stage === 'arriving' && <Loading />}
      {presence.stage === 'failed' && failed(presence.error)}
      {presence.stage === 'picker' && (
        <Empty icon={Lock} title="Croft is locked" action={openCroft}>
          Sign in at the main window to see your inbox here.
        </Empty>
      )}
      {presence.stage === 'in' && (
        <ErrorBoundary fallback={failed}>
          <Agents />
          <Toasts />
        </ErrorBoundary>
      )}
    </main>
  )
}

const openCroft = <Button onClick={() => openMainWindow()}>Open Croft</Button>

function Agents(): ReactNode {
  const listed = useAnswer('agents.list', {})
  const chosen = usePlace((place) => place.agent)

  return (
    <Loaded query={listed}>
      {({ agents: all }) => {
        const agents = all.filter(({ archived }) => !archived)
        const agent = agents.find(({ name }) => name === chosen) ?? agents[0]
        return agent ? (
          <WithAgent agent={agent} agents={agents} />
        ) : (
          <Empty icon={Sprout} title="You have no agent yet" action={openCroft}>
            Make your first one at the main window.
          </Empty>
        )
      }}
    </Loaded>
  )
}

function WithAgent({ agent, agents }: { agent: Agent; agents: Agent[] }): ReactNode {
  const [tab, setTab] = useState<PanelTab>('inbox')
  const lost = useConnection((connection) => connection.lost)
  const me = useMe()
  useAtmosphere(agent.name)

  // The cards and the transcript are the main window's own, and may lead to any of its screens.
  useEffect(
    () =>
      usePlace.subscribe((place, before) => {
        if (before.screen !== 'conversation') return
        if (place.screen !== 'conversation') {
          openMainWindow(place)
          usePlace.setState(before)
        } else if (place.conversationId !== null) setTab('chat')
      }),
    [],
  )

  return (
    <>
      <header className="panel-bar row">
        <AgentChoice agent={agent} agents={agents} />
        <Posture agent={agent.name} />
        <span className="hint grow truncate panel-person">{me?.name}</span>
        <IconButton
          icon={AppWindow}
          label="Open Croft"
          onClick={() => openMainWindow(tab === 'chat' ? usePlace.getState() : undefined)}
        />
      </header>
      {lost && <Notice tone="attention">{describeFailure(lost)}</Notice>}
      <PanelBody agent={agent} tab={tab} onTab={setTab} />
    </>
  )
}

function AgentChoice({ agent, agents }: { agent: Agent; agents: Agent[] }): ReactNode {
  if (agents.length === 1) return <h1 className="truncate">{agent.name}</h1>

  return (
    <span className="select">
      <select
        className="input"
        aria-label="Agent"
        value={agent.name}
        onChange={({ target }) => newConversation(target.value)}
      >
        {agents.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </span>
  )
}

function Posture({ agent }: { agent: string }): ReactNode {
  const { data, isError } = useAnswer('atmosphere.read', { agent }, { everyMs: postureEveryMs })
  if (!data && !isError) return null

  return (
    <span role="status" aria-label="Posture">
      <Tag>{data && !isError ? data.posture : 'posture unknown'}</Tag>
    </span>
  )
}
