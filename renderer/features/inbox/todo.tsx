import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeBytes, describeVersion, type InboxItem } from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { IconButton } from '../../ui/button.tsx'
import { Verbatim } from '../../ui/fold.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { offerFile } from '../../ui/offer-file.ts'
import { Loaded } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'

/** What a person needs before them to answer an external check. */
export function TodoFacts({ item: { claim, observed, runId } }: { item: InboxItem }): ReactNode {
  return (
    <>
      {claim && (
        <p className="hint">
          Your answer is evidence on <q>{claim.text}</q>, for {claim.subject.name}{' '}
          {describeVersion(claim.version)}.
        </p>
      )}
      {observed && <Observed label="It was given" text={observed.input} />}
      {observed && <Observed label="It gave" text={observed.output} />}
      {runId !== undefined && <Artifacts runId={runId} />}
    </>
  )
}

function Observed({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="todo-observed">
      <p className="caption">{label}</p>
      {text === '' ? <p className="hint">Nothing.</p> : <Verbatim value={text} />}
    </div>
  )
}

function Artifacts({ runId }: { runId: string }): ReactNode {
  const listed = useAnswer('runs.artifacts', { runId })

  return (
    <Loaded query={listed}>
      {({ artifacts, leftOut }) =>
        artifacts.length > 0 && (
          <div>
            <p className="caption">Artifacts</p>
            <ul className="todo-artifacts">
              {artifacts.map((artifact) => (
                <Artifact key={artifact.path} runId={runId} {...artifact} />
              ))}
            </ul>
            {leftOut > 0 && <p className="hint">And {counted(leftOut, 'more file')}.</p>}
          </div>
        )
      }
    </Loaded>
  )
}

function Artifact(props: { runId: string; path: string; bytes: number }): ReactNode {
  const { runId, path, bytes } = props
  const saving = useAction(async () => {
    const { data } = await call('runs.artifact', { runId, path })
    const content = Uint8Array.from(atob(data), (character) => character.charCodeAt(0))
    offerFile(path.slice(path.lastIndexOf('/') + 1), new Blob([content]))
  })

  return (
    <li>
      <div className="row">
        <code className="grow truncate">{path}</code>
        <span className="time">{describeBytes(bytes)}</span>
        <IconButton
          small
          icon={Download}
          label={`Save ${path}`}
          busy={saving.isPending}
          onClick={() => saving.mutate()}
        />
      </div>
      <ErrorNotice error={saving.error} />
    </li>
  )
}
