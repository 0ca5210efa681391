import type { ReactNode } from 'react'
import { describeVersion, type Ledger, type LedgerClaim } from '../../../main/contract/index.ts'
import { CauseAndRemedy, Notice } from '../../ui/notice.tsx'
import { keyOfSubject, refutedFirst } from './attention.ts'
import { EvidenceView, withCode } from './evidence-view.tsx'
import './ledger-view.css'
import { Caveats, StatusBadge } from './standing.tsx'
import { StatementButton } from './statement.tsx'
import { describeOutcome, kindWords } from './wording.ts'

/**
 * A ledger as it was taken. What holds now, and whatever can be changed, is in the claims pane.
 * With `runId`, the person can say what they saw of that run.
 */
export function LedgerView({ ledger, runId }: { ledger: Ledger; runId?: string }): ReactNode {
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
              <LedgerLine key={claim.id} claim={claim}>
                {runId && subject.kind !== 'project' && (
                  <StatementButton {...{ subject, claim, runId }} />
                )}
              </LedgerLine>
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

function LedgerLine({ claim, children }: { claim: LedgerClaim; children: ReactNode }): ReactNode {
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
      {children}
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
