import type { ReactNode } from 'react'
import { CroftError } from '../../main/contract/index.ts'
import { hasCode } from '../client/failures.ts'
import { useAnswer } from '../client/queries.ts'
import { isDesktop, useConnection } from '../client/runtime.ts'
import { FirstRun } from '../features/first-run/first-run.tsx'
import { Picker } from '../features/people/picker.tsx'
import { usePresence } from '../features/people/presence.ts'
import { SignedIn } from '../features/people/signed-in.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { ErrorNotice } from '../ui/notice.tsx'
import { Loading } from '../ui/states.tsx'
import { Toasts } from '../ui/toasts.tsx'
import { Doorstep } from './doorstep.tsx'
import { Frame } from './frame.tsx'

export function App(): ReactNode {
  const presence = usePresence()

  switch (presence.stage) {
    case 'arriving':
      return <Loading />
    case 'picker':
      return <Nobody next={presence.next} />
    case 'failed':
      return <CannotOpen error={presence.error} />
    case 'leaving':
      return presence.error ? (
        <Doorstep title="Croft is locked">
          <ErrorNotice error={presence.error} />
        </Doorstep>
      ) : (
        <Loading />
      )
    case 'in':
      return (
        <>
          <ErrorBoundary fallback={(error) => <CannotOpen error={error} />}>
            <Home />
            <Toasts />
          </ErrorBoundary>
          <SignedIn />
        </>
      )
  }
}

function Nobody({ next }: { next?: string }): ReactNode {
  const { data, error } = useAnswer('people.list', {})
  if (error && (!data || hasCode(error, 'unauthorized'))) return <CannotOpen error={error} />

  return data ? <Picker people={data.people} next={next} /> : <Loading />
}

function Home(): ReactNode {
  const status = useAnswer('home.status', {})
  const listed = useAnswer('agents.list', {})
  const lost = useConnection((connection) => connection.lost)

  if (!status.data || !listed.data) {
    const error = lost ? CroftError.from(lost) : (status.error ?? listed.error)
    return error ? <CannotOpen error={error} /> : <Loading />
  }

  const { needsSetUp, person } = status.data
  const [first, ...others] = listed.data.agents
  if (needsSetUp || !first) return <FirstRun needsName={needsSetUp} />

  return <Frame person={person.name} agents={[first, ...others]} />
}

function CannotOpen({ error }: { error: unknown }): ReactNode {
  if (hasCode(error, 'unauthorized') && !isDesktop) return <NeedsLink />

  return (
    <Doorstep title="Croft cannot open">
      <ErrorNotice error={error} onRetry={() => location.reload()} />
    </Doorstep>
  )
}

function NeedsLink(): ReactNode {
  return (
    <Doorstep
      title="You need a fresh link"
      lead="This browser’s link has been used or has expired, or Croft has been restarted."
    >
      <p className="card">
        Run <code>croft open</code> in a terminal on this computer. Each link lets in one browser,
        once.
      </p>
    </Doorstep>
  )
}
