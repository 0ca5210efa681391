import { PanelRightClose } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { Subject } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { usePlace } from '../../shell/navigation.ts'
import { IconButton } from '../../ui/button.tsx'
import { keyOfSubject } from './attention.ts'
import { ClaimsOverview } from './claims-overview.tsx'
import './claims-pane.css'
import { hideClaims, shareRoom, wasAskedFor } from './pane-state.ts'
import { SubjectClaims } from './subject-claims.tsx'

export default function ClaimsPane(): ReactNode {
  const subject = useSubjectAtWork()

  useEffect(() => {
    window.addEventListener('resize', shareRoom)
    return () => window.removeEventListener('resize', shareRoom)
  }, [])

  return (
    <aside className="claims-pane" aria-label="Claims">
      <header className="screen-bar row">
        <div className="screen-title grow">
          <h2>Claims</h2>
          <span className="hint truncate">{subject?.name}</span>
        </div>
        <IconButton
          icon={PanelRightClose}
          label="Hide the claims"
          autoFocus={wasAskedFor()}
          onClick={hideClaims}
        />
      </header>
      <div className="claims-pane-body">
        {subject ? (
          <SubjectClaims key={keyOfSubject(subject)} subject={subject} />
        ) : (
          <ClaimsOverview />
        )}
      </div>
    </aside>
  )
}

/** An open run stands for what it ran. A check's run leaves the subject as it was. */
function useSubjectAtWork(): Subject | null {
  const { screen, subject, runId } = usePlace()
  const showsRun = screen === 'work' && runId !== null
  const run = useAnswer('runs.read', { runId: runId ?? '' }, { enabled: showsRun }).data

  if (screen !== 'work') return null
  if (!showsRun || !run || run.kind === 'check') return subject
  return run.version === null ? null : { kind: run.kind, name: run.name }
}
