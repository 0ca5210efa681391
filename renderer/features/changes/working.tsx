import type { ReactNode } from 'react'
import type { ProjectChange } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Spinner } from '../../ui/spinner.tsx'
import { toastFailure } from '../../ui/toasts.tsx'

export function hasEnded({ step }: ProjectChange): boolean {
  return step === 'accepted' || step === 'rejected'
}

/** The draft or the analysis that is under way, if there is one. */
export function Working({ change: { id, agent, working } }: { change: ProjectChange }): ReactNode {
  if (!working) return null
  return (
    <div className="card row" role="status">
      <Spinner />
      <span className="grow">
        {working === 'drafting'
          ? `${agent} is drafting…`
          : 'Reading the files and running the checks…'}
      </span>
      <Button small onClick={() => void call('changes.stop', { id }).catch(toastFailure)}>
        Stop
      </Button>
    </div>
  )
}
