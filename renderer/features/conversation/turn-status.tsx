import { RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import { Spinner } from '../../ui/spinner.tsx'
import { retry } from './branching.ts'
import { textOf } from './rows.ts'
import { useStrains } from './strains.ts'
import type { Transcript } from './transcript.ts'

/** The line above the composer. Screen readers hear the finished reply from it, and not each word. */
export function TurnStatus({ transcript }: { transcript: Transcript }): ReactNode {
  const { id, state } = transcript

  // A notice at the end carries its own button.
  const canRetry = state === 'stopped' || (state === 'failed' && !endsInNotice(transcript))

  return (
    <div className="turn-status row">
      {state === 'running' && <Spinner />}
      <p role="status">
        <Words transcript={transcript} />
      </p>
      {canRetry && (
        <Button small look="quiet" icon={RotateCw} onClick={() => retry(id)}>
          Retry
        </Button>
      )}
    </div>
  )
}

function endsInNotice({ messages }: Transcript): boolean {
  return messages.at(-1)?.blocks.some(({ type }) => type === 'notice') ?? false
}

function Words({ transcript }: { transcript: Transcript }): ReactNode {
  const { id, agent, state, messages, policy } = transcript
  const last = messages.at(-1)
  const strain = useStrains((strains) => strains[id])

  if (strain && state === 'running') {
    const { attempt, attempts, error } = strain
    return (
      <span data-strained>{`Trying again, ${attempt + 1} of ${attempts}: ${error.message}`}</span>
    )
  }
  if (state === 'running' && policy === 'strict')
    return `${agent} is working… The reply appears once it has been checked.`
  if (state === 'running') return `${agent} is working…`
  if (state === 'waiting') return `${agent} is waiting for an answer.`
  if (state === 'stopped') return 'Stopped.'
  if (state === 'failed') return endsInNotice(transcript) ? null : 'The turn did not finish.'

  return (
    last?.role === 'assistant' && (
      <span className="for-screen-readers">{`${agent} replied: ${textOf(last).slice(0, 600)}`}</span>
    )
  )
}
