import { CircleCheck, CircleDashed, CircleX, History } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ClaimStanding, ClaimStatus } from '../../../main/contract/index.ts'
import './standing.css'

const statuses = {
  supported: { icon: CircleCheck, word: 'Supported', means: 'It held on this version.' },
  refuted: { icon: CircleX, word: 'Refuted', means: 'It did not hold on this version.' },
  stale: { icon: History, word: 'Stale', means: 'Its evidence is about another version.' },
  unknown: { icon: CircleDashed, word: 'Unknown', means: 'There is no evidence yet.' },
}

export function StatusBadge({ status }: { status: ClaimStatus }): ReactNode {
  const { icon: Icon, word, means } = statuses[status]

  return (
    <span className="claim-status" data-status={status} title={means}>
      <Icon /> {word}
    </span>
  )
}

/** Why a status should not be taken for more than it is. */
export function Caveats({ claim }: { claim: ClaimStanding }): ReactNode {
  const { status, assertedOnly, unverified } = claim
  const isDecided = status === 'supported' || status === 'refuted'

  return (
    <>
      {unverified ? (
        <p className="hint">
          <strong>Unverified.</strong>{' '}
          {isDecided ? 'A check has no result for this version yet.' : statuses[status].means}
        </p>
      ) : (
        !isDecided && <p className="hint">{statuses[status].means}</p>
      )}
      {assertedOnly && (
        <p className="hint">
          <strong>Asserted only.</strong> A person or a model said so. Nothing measured it.
        </p>
      )}
    </>
  )
}
