import { type ReactNode, useState } from 'react'
import { limits } from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call, isDesktop } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, SelectField, TextField } from '../../ui/fields.tsx'
import { Verbatim } from '../../ui/fold.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'

const patiences = [
  { value: '90', title: '90 seconds' },
  { value: '900', title: '15 minutes' },
  { value: '7200', title: '2 hours' },
  { value: '172800', title: '2 days' },
]

/** `url` is that of the port for sources, if it is open. */
export function AddSourceDialog(props: {
  url: string | undefined
  onClose: () => void
}): ReactNode {
  const { url, onClose } = props
  const [name, setName] = useState('')
  const [patience, setPatience] = useState('90')
  const adding = useAction(() =>
    call('senses.addSource', { name, silentAfterSeconds: Number(patience) }),
  )

  return (
    <Dialog
      title={adding.data ? `The token of “${adding.data.name}”` : 'Add a source'}
      onClose={onClose}
    >
      {adding.data ? (
        <div className="stack">
          <Token token={adding.data.token} url={url} />
          <div className="row end">
            <Button look="primary" onClick={onClose}>
              Done
            </Button>
          </div>
        </div>
      ) : (
        <Form onSubmit={adding.mutate}>
          <TextField
            label="Name"
            hint="A name that you have used before gets a new token, and the old one stops working."
            required
            maxLength={limits.nameCharacters}
            value={name}
            onText={setName}
          />
          <SelectField
            label="Silent after"
            hint="If it reports nothing for this long, Croft takes it to have stopped."
            value={patience}
            options={patiences}
            onChoose={setPatience}
          />
          <ErrorNotice error={adding.error} />
          <div className="row end">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" look="primary" busy={adding.isPending}>
              Make its token
            </Button>
          </div>
        </Form>
      )}
    </Dialog>
  )
}

function Token({ token, url }: { token: string; url: string | undefined }): ReactNode {
  const address = url ?? (isDesktop ? 'http://ADDRESS' : location.origin)
  const example = [
    `curl ${address}/api/senses.report`,
    `  -H "Authorization: Bearer ${token}"`,
    `  -d '{"field": "light", "value": 0.6}'`,
  ].join(' \\\n')

  return (
    <div className="stack tight">
      <div className="row">
        <p className="grow">It is shown only now.</p>
        <CopyButton label="Copy the token" text={() => token} />
      </div>
      <Verbatim value={token} />
      <div className="row">
        <p className="grow">A reading is sent like this.</p>
        <CopyButton label="Copy the example" text={() => example} />
      </div>
      <Verbatim value={example} />
      {url === undefined && (
        <p className="hint">
          Other devices cannot reach Croft until the owner switches on “Take reports from the
          network”. The address then shows there.
        </p>
      )}
    </div>
  )
}
