import { Import } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  describeImported,
  type ImportSummary,
  isUnderWay,
  type Output,
} from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { showOverlay } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Fold } from '../../ui/fold.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { moment } from '../../ui/wording.ts'
import { ImportStatus, Reasons } from './import-status.tsx'

export function ImportSection(): ReactNode {
  const listed = useAnswer('imports.list', {})
  const begin = (
    <Button icon={Import} onClick={() => showOverlay('import')}>
      Import…
    </Button>
  )

  return (
    <Section
      title="Import"
      hint="Your history from ChatGPT or Claude, or a Markdown or Obsidian folder."
      action={begin}
    >
      <Loaded query={listed}>
        {({ imports }) =>
          imports.length === 0 ? (
            <Empty icon={Import} title="Nothing has been imported yet">
              Ask for an export in ChatGPT’s settings under Data controls, or in Claude’s under
              Privacy. It comes by email.
            </Empty>
          ) : (
            <ul className="card divided">
              {imports.map((summary) => (
                <ImportRow key={summary.id} summary={summary} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  )
}

function ImportRow({ summary }: { summary: ImportSummary }): ReactNode {
  const { id, source, agent, at, state, conversations, notes, updated, skippedCount } = summary
  const [isAsking, setAsking] = useState(false)
  const [undone, setUndone] = useState<Output<'imports.undo'>>()
  const cancel = useAction(() => call('imports.cancel', { id }))
  const isOver = !isUnderWay(summary)

  return (
    <li className="stack tight">
      <div className="row">
        <strong className="truncate">{source}</strong>
        <span className="hint grow truncate">
          for {agent}, {moment(at)}
        </span>
        {!isOver && (
          <Button small busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Stop
          </Button>
        )}
        {isOver && state !== 'undone' && conversations + notes + updated > 0 && (
          <Button small aria-label={`Undo ${source}`} onClick={() => setAsking(true)}>
            Undo
          </Button>
        )}
      </div>
      <ImportStatus summary={summary} />
      <ErrorNotice error={cancel.error} />
      {isOver && state !== 'undone' && skippedCount > 0 && (
        <Fold title="What was skipped, and why">
          <Skipped id={id} />
        </Fold>
      )}
      {undone && (
        <p className="soft" role="status">
          Took back {describeImported(undone)}.{undone.keptCount > 0 && ' These were kept:'}
        </p>
      )}
      {undone && <Reasons named={undone.kept} />}

      {isAsking && (
        <ActionDialog
          title={`Undo the import of ${source}?`}
          verb="Undo"
          danger
          action={async () => setUndone(await call('imports.undo', { id }))}
          onClose={() => setAsking(false)}
        >
          <p>
            What it added is taken out again. Whatever you have changed, renamed or continued since
            is kept. The notes stay in their vault’s history.
          </p>
        </ActionDialog>
      )}
    </li>
  )
}

function Skipped({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useAnswer('imports.read', { id })}>
      {({ skipped, skippedByReason }) => <Reasons named={skipped} totals={skippedByReason} />}
    </Loaded>
  )
}
