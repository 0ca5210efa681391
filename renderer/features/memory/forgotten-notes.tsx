import { Eraser } from 'lucide-react'
import { type ReactNode, use } from 'react'
import type { ForgottenNote } from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Time } from '../../ui/marks.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { toast } from '../../ui/toasts.tsx'
import { counted } from '../../ui/wording.ts'
import { AskToErase } from './ask-to-erase.ts'
import { splitNoteId } from './note-ids.ts'

export function ForgottenNotes({ vault }: { vault: string }): ReactNode {
  const listed = useAnswer('forgetting.list', { vault })

  return (
    <Loaded query={listed}>
      {({ forgotten }) =>
        forgotten.length === 0 ? (
          <Empty icon={Eraser} title="Nothing is forgotten">
            When you delete a note, agents may not write down again what it said.
          </Empty>
        ) : (
          <>
            <p className="hint">
              Agents may not write down again what these said. Croft keeps fingerprints for that,
              and not the words.
            </p>
            <ol className="divided" aria-label="Forgotten notes">
              {forgotten.map((each) => (
                <ForgottenRow key={each.id} vault={vault} {...each} />
              ))}
            </ol>
          </>
        )
      }
    </Loaded>
  )
}

function ForgottenRow({ vault, id, note, statements, at }: ForgottenNote & { vault: string }) {
  const askToErase = use(AskToErase)
  const allowing = useAction(async () => {
    await call('forgetting.allow', { vault, id })
    toast('Agents may learn it again.')
  })

  return (
    <li className="change-entry stack tight">
      <div className="row wrap">
        <div className="grow">
          <p className="truncate">{note === null ? 'An erased note' : splitNoteId(note).path}</p>
          <p className="hint">
            {counted(statements, 'statement')} · <Time at={at} />
          </p>
        </div>
        <Button small busy={allowing.isPending} onClick={() => allowing.mutate()}>
          Allow again
        </Button>
        {note !== null && (
          <Button small onClick={() => askToErase(note)}>
            Erase for good…
          </Button>
        )}
      </div>
      <ErrorNotice error={allowing.error} />
    </li>
  )
}
