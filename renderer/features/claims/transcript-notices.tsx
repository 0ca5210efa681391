import { BellRing, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Ledger, type Message, spokenText } from '../../../main/contract/index.ts'
import { openRun } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Time } from '../../ui/marks.tsx'
import { LedgerView } from './ledger-view.tsx'
import { showClaims } from './pane-state.ts'
import './transcript-notices.css'
import { useClaimsOn } from './use-claims.ts'

interface WakeProps {
  message: Message
  wake: NonNullable<Message['wake']>
  agent: string
}

/** A message that Croft wrote to wake the agent. It must never pass for the person's words. */
export function WakeNotice({ message, wake, agent }: WakeProps): ReactNode {
  const { title, runId, ledger } = wake

  return (
    <article className="work-notice stack tight" aria-label="Croft">
      <header className="row wrap">
        <BellRing />
        <p className="grow">
          <strong>Croft</strong> · {title}
        </p>
        {runId !== undefined && (
          <Button small look="quiet" onClick={() => openRun(runId)}>
            Open the run
          </Button>
        )}
        <Time at={message.at} />
      </header>
      {ledger && <LedgerView ledger={ledger} />}
      <Fold title={`What ${agent} ${message.queued ? 'will be' : 'was'} told`}>
        <Verbatim value={spokenText(message.blocks)} />
      </Fold>
    </article>
  )
}

/** Stands beside a reply whatever the reply says, and is never folded away. */
export function UnsupportedClaims({ ledger }: { ledger: Ledger }): ReactNode {
  const isOn = useClaimsOn()
  const unsupported = ledger.subjects
    .flatMap(({ claims }) => claims)
    .filter(({ status }) => status !== 'supported')
  const isRefuted = unsupported.some(({ status }) => status === 'refuted')

  return (
    <div
      className="work-notice stack tight"
      role="group"
      aria-label="Claims not supported"
      data-tone={isRefuted ? 'failure' : 'attention'}
    >
      <div className="work-notice-title row wrap">
        <TriangleAlert />
        <strong className="grow">
          {isRefuted ? 'The evidence was against this work' : 'This work was not shown to hold'}{' '}
          when the reply ended
        </strong>
        {isOn && (
          <Button small onClick={showClaims}>
            See how it stands now
          </Button>
        )}
      </div>
      <LedgerView ledger={ledger} />
    </div>
  )
}
