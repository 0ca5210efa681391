import { type ReactNode, useState } from 'react'
import type { ClientSetup } from '../../../main/contract/index.ts'
import { CopyButton } from '../../ui/copy-button.tsx'
import { SelectField } from '../../ui/fields.tsx'
import './setup-lines.css'

const ways = {
  stdio: { title: 'A command (stdio)', remark: 'It works whether or not Croft is open.' },
  http: {
    title: 'An address (HTTP)',
    remark: 'It works while Croft is open on this port, which can change when Croft starts again.',
  },
}

export function SetupLines({ setups }: { setups: ClientSetup[] }): ReactNode {
  const [client, setClient] = useState<ClientSetup['id']>('claude-code')
  const [way, setWay] = useState<keyof typeof ways>('stdio')
  const lines = setups.find(({ id }) => id === client)?.[way]

  return (
    <>
      <div className="row setup-choices">
        <SelectField
          label="App"
          value={client}
          options={setups.map(({ id, title }) => ({ value: id, title }))}
          onChoose={setClient}
        />
        <SelectField
          label="Connects by"
          value={way}
          options={(['stdio', 'http'] as const).map((value) => ({ value, ...ways[value] }))}
          onChoose={setWay}
        />
      </div>
      {lines ? (
        <div className="stack tight">
          <p>{lines.where}</p>
          <Lines what="the lines" text={lines.text} />
          <p className="hint">{ways[way].remark}</p>
        </div>
      ) : (
        <p>Croft has no lasting address now. Connect by a command.</p>
      )}
    </>
  )
}

export function Lines({ what, text }: { what: string; text: string }): ReactNode {
  return (
    <div className="setup-lines">
      <pre>{text}</pre>
      <CopyButton label={`Copy ${what}`} text={() => text} />
    </div>
  )
}
