import type { ReactNode } from 'react'
import { describeVersion, type Ledger, type LedgerClaim } from '../../../main/contract/index.ts'
import { CauseAndRemedy, Notice } from '../../ui/notice.tsx'
import { keyOfSubject, refutedFirst } from './attention.ts'
import { EvidenceView, withCode } from './evidence-view.tsx'
import './ledger-view.css'
import { Caveats, StatusBadge } from './standing.tsx'
import { describeOutcome, kindWords } from './wording.ts'

/** A ledger as it was taken. What holds now, and whatever can be changed, is in the claims pane. */
export function LedgerView({ ledger }: { ledger: Ledger }): ReactNode {
  const subjects = ledger.subjects.filter(({ claims }) => claims.length > 0)

  return (
    <div className="ledger stack tight">
      <LedgerFailure ledger={ledger} />
      {ledger.state === 'pending' && subjects.length > 0 && (
        <p className="hint">Not every check has finished.</p>
      )}
      {ledger.state !== 'failed' && subjects.length === 0 && (
        <p className="hint">Nothing is claimed of this work, so nothing was checked.</p>
      )}
      {subjects.map((subject) => (
        <div key={`${keyOfSubject(subject)} ${subject.version.hash}`}>
          <p className="caption">
            {kindWords[subject.kind]} {subject.name} · {describeVersion(subject.version)}
          </p>
          <ul className="divided" aria-label={`Claims of ${subject.name}`}>
            {refutedFirst(subject.claims).map((claim) => (
              <LedgerLine key={claim.id} claim={claim} />
            ))}
          </ul>
        </div>
      ))}
    </div>
  )
}

export function LedgerFailure({ ledger: { state, error } }: { ledger: Ledger }): ReactNode {
  if (state !== 'failed') return null

  return (
    <Notice tone="failure">
      <strong>The checking broke off, so the evidence is not all in.</strong>
      {error && <CauseAndRemedy failure={error} />}
    </Notice>
  )
}

function LedgerLine({ claim }: { claim: LedgerClaim }): ReactNode {
  const { text, status, latest, checks } = claim

  return (
    <li className="ledger-line">
      <StatusBadge status={status} />
      <div>
        <p className="claim-text">{text}</p>
        <Caveats claim={claim} />
        {status === 'refuted' && latest && <EvidenceView evidence={latest} counts />}
        <UnrunChecks checks={checks} />
      </div>
    </li>
  )
}

export function UnrunChecks({ checks }: Pick<LedgerClaim, 'checks'>): ReactNode {
  return checks.map(({ id, summary, lastVerify }) => {
    const outcome = describeOutcome(lastVerify)

    return (
      outcome && (
        <p key={id} className="hint">
          <q>{summary}</q> {withCode(outcome)}
        </p>
      )
    )
  })
}
