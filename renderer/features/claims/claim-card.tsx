import type { ReactNode } from 'react'
import type { Claim, Subject, Version } from '../../../main/contract/index.ts'
import { Fold } from '../../ui/fold.tsx'
import { counted } from '../../ui/wording.ts'
import { keyOfSubject } from './attention.ts'
import { CheckList } from './check-list.tsx'
import { ClaimMenu } from './claim-menu.tsx'
import { EvidenceView } from './evidence-view.tsx'
import { Caveats, StatusBadge } from './standing.tsx'
import { Timeline } from './timeline.tsx'

interface ClaimCardProps {
  subject: Subject
  claim: Claim
  active: Version
}

export function ClaimCard({ subject, claim, active }: ClaimCardProps): ReactNode {
  const { text, status, latest, author, checks } = claim
  const others = claim.subjects.filter((other) => keyOfSubject(other) !== keyOfSubject(subject))

  return (
    <article className="claim-card card stack tight" aria-label={text} data-status={status}>
      <header className="row">
        <StatusBadge status={status} />
        <span className="caption grow truncate">claimed by {author.name}</span>
        <ClaimMenu subject={subject} claim={claim} />
      </header>
      <div>
        <h3 className="claim-text">{text}</h3>
        <Caveats claim={claim} />
        {others.length > 0 && (
          <p className="hint">Also claimed of {others.map(({ name }) => name).join(', ')}.</p>
        )}
      </div>
      {latest && <EvidenceView evidence={latest} counts={status !== 'stale'} />}
      <div>
        <Fold title={counted(checks.length, 'check')}>
          <CheckList subject={subject} claim={claim} />
        </Fold>
        <Fold title="Timeline">
          <Timeline subject={subject} claimId={claim.id} active={active} />
        </Fold>
      </div>
    </article>
  )
}
