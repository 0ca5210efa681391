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
import { counted, moment } from '../../ui/wording.ts'
import { ImportStatus, Particulars, Reasons } from './import-status.tsx'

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
            <ImportList imports={imports} />
          )
        }
      </Loaded>
    </Section>
  )
}

const mostInView = 3

const hasAdded = ({ conversations, notes, updated }: ImportSummary) =>
  conversations + notes + updated > 0

/** The latest is always in view, as is whatever is under way. Older runs that added nothing are not. */
function ImportList({ imports }: { imports: ImportSummary[] }): ReactNode {
  const recent = imports.filter((each, at) => at === 0 || hasAdded(each)).slice(0, mostInView)
  const inView = imports.filter((each) => recent.includes(each) || isUnderWay(each))
  const rest = imports.filter((each) => !inView.includes(each))
  const rows = (summaries: ImportSummary[]) => (
    <ul className="card divided">
      {summaries.map((summary) => (
        <ImportRow key={summary.id} summary={summary} />
      ))}
    </ul>
  )

  return (
    <>
      {rows(inView)}
      {rest.length > 0 && <Fold title={counted(rest.length, 'other import')}>{rows(rest)}</Fold>}
    </>
  )
}

function ImportRow({ summary }: { summary: ImportSummary }): ReactNode {
  const { id, source, agent, at, state } = summary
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
        {isOver && state !== 'undone' && hasAdded(summary) && (
          <Button small aria-label={`Undo ${source}`} onClick={() => setAsking(true)}>
            Undo
          </Button>
        )}
      </div>
      <ImportStatus summary={summary} />
      <ErrorNotice error={cancel.error} />
      {isOver && state !== 'undone' && (
        <Fold title="What was updated or skipped">
          <Details id={id} />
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

function Details({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useAnswer('imports.read', { id })}>
      {(report) =>
        report.skippedCount + report.remarks.length > 0 ? (
          <Particulars report={report} />
        ) : (
          <p className="hint">Nothing.</p>
        )
      }
    </Loaded>
  )
}
