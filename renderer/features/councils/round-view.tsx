import type { ReactNode } from 'react'
import {
  type Contribution,
  type CouncilRound,
  describeStance,
  type Position,
} from '../../../main/contract/index.ts'
import { Tag } from '../../ui/marks.tsx'
import { CauseAndRemedy, Notice } from '../../ui/notice.tsx'
import { ContributionCard } from './contribution-card.tsx'
import { adviceWords } from './wording.ts'

interface RoundProps {
  round: CouncilRound
  isReview: boolean
  onPick?: (id: number | null) => void
}

export function RoundView({ round, isReview, onPick }: RoundProps): ReactNode {
  const { state, error, followUp, contributions, positions, picked } = round

  function stage(title: string, name: Contribution['stage']): ReactNode {
    const own = contributions.filter((each) => each.stage === name)
    const hasBegun = own.some((each) => each.state !== 'pending' && each.state !== 'skipped')
    if (!hasBegun && name !== 'answer') return null

    return (
      <section className="stack tight" aria-label={title}>
        <h2>{title}</h2>
        <div className={name === 'synthesis' ? 'stack tight' : 'side-by-side'}>
          {own.map((each) => (
            <ContributionCard
              key={each.id}
              contribution={each}
              isPicked={each.id === picked}
              onPick={onPick}
            />
          ))}
        </div>
      </section>
    )
  }

  const hasPositions = positions.some(({ stance, advice }) => stance !== 'unknown' || advice)
  return (
    <div className="stack">
      {followUp && <p className="as-typed">You added: {followUp}</p>}
      {state === 'cancelled' && <Notice tone="plain">You cancelled this round.</Notice>}
      {error && (
        <Notice tone={state === 'failed' ? 'failure' : 'attention'}>
          <CauseAndRemedy failure={error} />
        </Notice>
      )}
      {stage('Answers', 'answer')}
      {stage('Criticism', 'criticism')}
      {stage('Synthesis', 'synthesis')}
      {state !== 'running' && (state === 'done' || hasPositions) && (
        <Positions positions={positions} isReview={isReview} />
      )}
    </div>
  )
}

function Positions({
  positions,
  isReview,
}: {
  positions: Position[]
  isReview: boolean
}): ReactNode {
  return (
    <section className="stack tight" aria-label="Where each stands">
      <h2>Where each stands</h2>
      <ul className="card divided">
        {positions.map((position) => (
          <li key={position.member}>
            <div className="row wrap">
              <strong>{position.member}</strong>
              {position.stance === 'dissents' && <Tag tone="attention">Dissents</Tag>}
              {isReview && (
                <Tag>{position.advice ? adviceWords[position.advice] : 'Gave no verdict'}</Tag>
              )}
            </div>
            <p className={position.dissent ? 'as-typed' : 'hint'}>{describeStance(position)}</p>
          </li>
        ))}
      </ul>
    </section>
  )
}
