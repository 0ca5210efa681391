import type { ReactNode } from 'react'
import { refresh, useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Switch } from '../../ui/fields.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'

export function ClaimsSwitch(): ReactNode {
  const status = useAnswer('claims.status', {})
  const switching = useAction(async (on: boolean) => {
    await call('claims.switch', { on })
    await refresh('claims.status')
  })

  return (
    <Loaded query={status}>
      {({ on, decidedBy }) => (
        <div className="card stack tight">
          {decidedBy === 'environment' ? (
            <p>
              Claims are {on ? 'on' : 'off'}. <code>CROFT_CLAIMS</code> decides that for as long as
              Croft is started with it.
            </p>
          ) : (
            <Switch
              label="Claims"
              hint="Croft checks what workflows, steps and projects are claimed to do. Off, nothing is checked for anyone in the household, and what is stored is kept."
              on={on}
              onSwitch={switching.mutate}
            />
          )}
          <ErrorNotice error={switching.error} />
        </div>
      )}
    </Loaded>
  )
}
