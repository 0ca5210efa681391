import { type ReactNode, useState } from 'react'
import { isAdult, type Visit } from '../../../main/contract/index.ts'
import { refresh, useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, SelectField, TextField } from '../../ui/fields.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { usePeople } from '../people/use-people.ts'
import { ExportRow } from './export-row.tsx'

interface FarewellProps {
  onLeave: () => Promise<void>
  onClose: () => void
}

export function GuestFarewell(props: FarewellProps): ReactNode {
  const own = useAnswer('people.visit', {})

  return (
    <Dialog title="Before you go" onClose={props.onClose}>
      <Loaded query={own}>
        {({ visit }) => <Farewell kept={visit?.kept ?? null} {...props} />}
      </Loaded>
    </Dialog>
  )
}

function Farewell({ kept, onLeave, onClose }: FarewellProps & Pick<Visit, 'kept'>): ReactNode {
  const [isKeeping, setKeeping] = useState(false)
  const leaving = useAction(onLeave)
  const releasing = useAction(() => call('people.keepVisit', { adult: null }))
  if (isKeeping) return <KeepForm onDone={() => setKeeping(false)} />

  return (
    <div className="stack">
      <p>
        {kept
          ? `${kept.by ?? 'An adult'} has kept what you made. It will be here when you come back.`
          : 'When you leave, everything that you made here is erased: conversations, agents, memory and files.'}
      </p>
      <div className="card">
        <ExportRow />
      </div>
      <ErrorNotice error={leaving.error ?? releasing.error} />
      <div className="row end">
        <Button onClick={onClose}>Stay</Button>
        {kept ? (
          <Button onClick={() => releasing.mutate()}>Stop keeping it</Button>
        ) : (
          <Button onClick={() => setKeeping(true)}>Keep it</Button>
        )}
        <Button
          look={kept ? 'primary' : 'danger'}
          busy={leaving.isPending}
          onClick={() => leaving.mutate()}
        >
          {kept ? 'Leave' : 'Leave and erase'}
        </Button>
      </div>
    </div>
  )
}

function KeepForm({ onDone }: { onDone: () => void }): ReactNode {
  const adults = (usePeople() ?? []).filter(({ role, hasPasscode }) => isAdult(role) && hasPasscode)
  const [chosen, setChosen] = useState<string>()
  const [passcode, setPasscode] = useState('')
  const name = chosen ?? adults[0]?.name

  const keeping = useAction(async () => {
    await call('people.keepVisit', { adult: { name: name ?? '', passcode } })
    await refresh('people.visit')
    onDone()
  })

  return (
    <Form onSubmit={keeping.mutate}>
      <p>An adult of the household can keep your things here for your next visit.</p>
      {name === undefined ? (
        <p className="soft">No adult has a passcode yet. One must set it first, in Settings.</p>
      ) : (
        <>
          <SelectField
            label="Adult"
            value={name}
            options={adults.map((adult) => ({ value: adult.name, title: adult.name }))}
            onChoose={setChosen}
          />
          <TextField
            label="Their passcode"
            type="password"
            required
            autoFocus
            value={passcode}
            onText={setPasscode}
          />
        </>
      )}
      <ErrorNotice error={keeping.error} />
      <div className="row end">
        <Button onClick={onDone}>Back</Button>
        <Button type="submit" look="primary" busy={keeping.isPending} disabled={name === undefined}>
          Keep it
        </Button>
      </div>
    </Form>
  )
}
