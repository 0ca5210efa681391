import type { ReactNode } from 'react'
import { refresh, useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Switch } from '../../ui/fields.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'

export function AutostartSwitch(): ReactNode {
  // The system's own settings can change it too.
  const status = useAnswer('autostart.read', {}, { once: true })
  const switching = useAction(async (on: boolean) => {
    await call('autostart.set', { on })
    await refresh('autostart.read')
  })

  return (
    <Loaded query={status}>
      {({ on, cannot, fault }) => (
        <div className="card stack tight">
          {cannot === null ? (
            <Switch
              label="Start at login"
              hint="Croft starts with its window hidden when you log in to this computer, so that agents keep their appointments."
              on={on}
              onSwitch={switching.mutate}
            />
          ) : (
            <p>Starting at login cannot be set here. {cannot}</p>
          )}
          {fault !== null && <Notice tone="attention">Croft will not start. {fault}</Notice>}
          <ErrorNotice error={switching.error} />
        </div>
      )}
    </Loaded>
  )
}
