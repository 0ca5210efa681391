import { lazy, type ReactNode, Suspense } from 'react'
import { usePlace } from '../../shell/navigation.ts'
import { Loading } from '../../ui/states.tsx'
import { DefinitionView } from './definition-view.tsx'
import { draftKeyOf } from './drafts.ts'
import { Overview } from './overview.tsx'
import { ProjectView } from './project-view.tsx'
import { RunView } from './run-view.tsx'
import { StarterView } from './starter-view.tsx'
import './work.css'

const ChangeView = lazy(() => import('../changes/change-view.tsx'))

export default function WorkScreen(): ReactNode {
  const { subject, runId, changeId, starter } = usePlace()

  if (runId !== null) return <RunView key={runId} runId={runId} />
  if (changeId !== null) {
    return (
      <Suspense fallback={<Loading />}>
        <ChangeView key={changeId} id={changeId} />
      </Suspense>
    )
  }
  if (starter) return <StarterView key={draftKeyOf(starter)} starter={starter} />
  if (!subject) return <Overview />

  const { kind, name } = subject
  if (kind === 'project') return <ProjectView key={name} name={name} />
  return <DefinitionView key={draftKeyOf(subject)} kind={kind} name={name} />
}
