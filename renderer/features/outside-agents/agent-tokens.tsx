import { KeyRound, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { AgentToken, Output } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog, Dialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Time } from '../../ui/marks.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Lines, SetupLines } from './setup-lines.tsx'

export function AgentTokens({ agent }: { agent: string }): ReactNode {
  const listed = useAnswer('tokens.list', { agent })
  const [naming, setNaming] = useState(false)
  const [made, setMade] = useState<Output<'tokens.create'>>()

  const connect = (
    <Button icon={Plus} onClick={() => setNaming(true)}>
      Connect an app
    </Button>
  )
  return (
    <Section
      title="Started elsewhere"
      hint={`Any MCP client can connect, with a token that holds only ${agent}’s rights.`}
      action={connect}
    >
      <Notice tone="attention">
        <p>
          An app that you start yourself is outside the wall. It can read any file that you can,
          vaults included, with or without a token.
        </p>
      </Notice>
      <Loaded query={listed}>
        {({ tokens }) =>
          tokens.length === 0 ? (
            <Empty icon={KeyRound} title="No app has a token">
              Connect one, and Croft shows the lines to paste into it.
            </Empty>
          ) : (
            <ul className="card divided">
              {tokens.map((token) => (
                <TokenRow key={token.id} token={token} />
              ))}
            </ul>
          )
        }
      </Loaded>

      {naming && <NameDialog agent={agent} onMade={setMade} onClose={() => setNaming(false)} />}
      {made && (
        <Dialog wide title={`Connect ${made.label}`} onClose={() => setMade(undefined)}>
          <div className="stack">
            <div className="stack tight">
              <p>Croft shows this token only now. The lines below already hold it.</p>
              <Lines what="the token" text={made.token} />
            </div>
            <SetupLines setups={made.setups} />
          </div>
        </Dialog>
      )}
    </Section>
  )
}

interface NameDialogProps {
  agent: string
  onMade: (made: Output<'tokens.create'>) => void
  onClose: () => void
}

function NameDialog({ agent, onMade, onClose }: NameDialogProps): ReactNode {
  const [label, setLabel] = useState('')

  return (
    <ActionDialog
      title={`Connect an app to ${agent}`}
      verb="Make a token"
      action={async () => onMade(await call('tokens.create', { agent, label }))}
      onClose={onClose}
    >
      <TextField
        label="Label"
        hint="So that you know it later, such as “My editor”."
        required
        value={label}
        onText={setLabel}
      />
    </ActionDialog>
  )
}

function TokenRow({ token }: { token: AgentToken }): ReactNode {
  const { id, agent, label, createdAt, lastUsedAt } = token
  const [dialog, setDialog] = useState<'lines' | 'revoke' | null>(null)
  const close = () => setDialog(null)

  return (
    <li className="row">
      <div className="grow">
        <strong>{label}</strong>
        <p className="hint">
          Made <Time at={createdAt} /> · {lastUsedAt ? 'Last used ' : 'Never used'}
          {lastUsedAt && <Time at={lastUsedAt} />}
        </p>
      </div>
      <Button
        small
        look="quiet"
        aria-label={`Lines for ${label}`}
        onClick={() => setDialog('lines')}
      >
        Lines
      </Button>
      <Button small aria-label={`Revoke ${label}`} onClick={() => setDialog('revoke')}>
        Revoke
      </Button>

      {dialog === 'lines' && <LinesDialog label={label} onClose={close} />}
      {dialog === 'revoke' && (
        <ActionDialog
          title={`Revoke “${label}”?`}
          verb="Revoke"
          danger
          action={() => call('tokens.revoke', { id })}
          onClose={close}
        >
          <p>The app’s next call is refused. What it wrote stays in {agent}’s memory.</p>
        </ActionDialog>
      )}
    </li>
  )
}

function LinesDialog({ label, onClose }: { label: string; onClose: () => void }): ReactNode {
  const listed = useAnswer('clients.setups', {}, { once: true })

  return (
    <Dialog wide title={`Lines for ${label}`} onClose={onClose}>
      <div className="stack">
        <p>Croft keeps no copy of a token, so put yours in place of YOUR_TOKEN.</p>
        <Loaded query={listed}>{({ setups }) => <SetupLines setups={setups} />}</Loaded>
      </div>
    </Dialog>
  )
}
