import { type ReactNode, useState } from 'react'
import { CroftError, type Output, usualSourcePort } from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Switch, TextField } from '../../ui/fields.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'

export function PortSwitch({ listener }: Pick<Output<'senses.sources'>, 'listener'>): ReactNode {
  const [port, setPort] = useState(String(usualSourcePort))
  const switching = useAction((isOn: boolean) =>
    call('senses.listen', { on: isOn ? { port: Number(port) } : null }),
  )
  const hint = listener?.urls.length
    ? `Sources can report to ${listener.urls.join(' or ')}.`
    : 'Opens a port that takes nothing but sources’ reports. They travel unencrypted.'

  return (
    <div className="card stack tight">
      <Switch
        label="Take reports from the network"
        hint={hint}
        on={listener !== null}
        onSwitch={switching.mutate}
      />
      {switching.isError && !listener && (
        <TextField label="Port" type="number" min={1} max={65535} value={port} onText={setPort} />
      )}
      <ErrorNotice
        error={switching.error ?? (listener?.failure && CroftError.from(listener.failure))}
      />
    </div>
  )
}
