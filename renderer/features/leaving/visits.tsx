import { type ReactNode, useState } from 'react'
import type { Visit } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { moment } from '../../ui/wording.ts'

/** Draws nothing while no guest has anything here. */
export function Visits(): ReactNode {
  const { data, error, refetch } = useAnswer('visits.list', {})
  if (!data?.visits.length) return <ErrorNotice error={error} onRetry={refetch} />

  return (
    <Section title="Visits" hint="What a guest makes is erased when they leave, unless it is kept.">
      <div className="card divided">
        {data.visits.map((visit) => (
          <VisitRow key={visit.name} visit={visit} />
        ))}
      </div>
    </Section>
  )
}

function VisitRow({ visit: { name, beganAt, kept } }: { visit: Visit }): ReactNode {
  const [isErasing, setErasing] = useState(false)

  return (
    <div className="row" role="group" aria-label={`The visit of ${name}`}>
      <div className="grow">
        <strong>{name}</strong>
        <p className="hint">
          Since {moment(beganAt)} · {kept ? `Kept by ${kept.by ?? 'an adult'}` : 'Not kept'}
        </p>
      </div>
      {!kept && (
        <Button onClick={() => void call('visits.keep', { name }).catch(toastFailure)}>Keep</Button>
      )}
      <Button onClick={() => setErasing(true)}>Erase</Button>
      {isErasing && <EraseVisitDialog name={name} onClose={() => setErasing(false)} />}
    </div>
  )
}

function EraseVisitDialog(props: { name: string; onClose: () => void }): ReactNode {
  const { name, onClose } = props

  return (
    <ActionDialog
      title={`Erase what ${name} made?`}
      verb="Erase"
      danger
      // The visit's row, and this dialog with it, is gone as soon as the erasure has begun.
      action={() => call('visits.erase', { name }).catch(toastFailure)}
      onClose={onClose}
    >
      <p>
        The conversations, agents, memory and files will be gone for good. {name} is signed out, and
        can come again.
      </p>
    </ActionDialog>
  )
}
