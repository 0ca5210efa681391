import { History, RotateCcw } from 'lucide-react'
import { type ReactNode, use, useState } from 'react'
import type { HistoryEntry } from '../../../main/contract/index.ts'
import { useAction, useAnswer, usePages } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openNote, showOverlay } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Diff } from '../../ui/diff.tsx'
import { Chevron } from '../../ui/fold.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx'
import { toast } from '../../ui/toasts.tsx'
import { AskToErase } from './ask-to-erase.ts'
import { splitNoteId } from './note-ids.ts'

const pageSize = 50

/** `current` is the note's revision now, or null if it is gone. */
export function NoteHistory({ id, current }: { id: string; current: string | null }): ReactNode {
  const [limit, setLimit] = useState(pageSize)
  const history = useAnswer('notes.history', { id, limit }, { keepPrevious: true })

  return (
    <Loaded query={history}>
      {({ entries }) => (
        <>
          {entries.length === 0 && <p className="soft">No note has ever had this path.</p>}
          <ol className="divided" aria-label="History">
            {entries.map((entry, index) => (
              <ChangeEntry
                key={entry.commit + entry.id}
                entry={entry}
                isCurrent={index === 0 && current !== null}
              >
                {entry.revision !== null && entry.revision !== current && (
                  <Restore
                    id={id}
                    revision={entry.revision}
                    over={current}
                    verb="Restore this version"
                  />
                )}
                {index === 0 && current === null && <Erase id={id} />}
              </ChangeEntry>
            ))}
          </ol>
          {entries.length === limit && (
            <Button small look="quiet" onClick={() => setLimit(limit + pageSize)}>
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  )
}

export function RecentChanges({ vault }: { vault: string }): ReactNode {
  const activity = usePages('vaults.activity', { vault, limit: pageSize })
  const entries = activity.data?.flatMap((page) => page.entries) ?? []
  const isLatest = (entry: HistoryEntry) => entries.find(({ id }) => id === entry.id) === entry

  const write = <Button onClick={() => showOverlay('new-note')}>Write the first note</Button>
  return (
    <Loaded query={activity}>
      {() => (
        <>
          {entries.length === 0 && (
            <Empty icon={History} title="Nothing here yet" action={write}>
              Every change to this vault will be listed here, with who made it.
            </Empty>
          )}
          <ol className="divided" aria-label="Recent changes">
            {entries.map((entry) => (
              <ChangeEntry key={entry.commit + entry.id} entry={entry}>
                {entry.revision === null && entry.previousRevision !== null && isLatest(entry) && (
                  <Restore
                    id={entry.id}
                    revision={entry.previousRevision}
                    over={null}
                    verb="Restore the note"
                  />
                )}
                <Button small onClick={() => openNote(entry.id)}>
                  Open note
                </Button>
                {entry.revision === null && isLatest(entry) && <Erase id={entry.id} />}
              </ChangeEntry>
            ))}
          </ol>
          <ShowMore query={activity} />
        </>
      )}
    </Loaded>
  )
}

interface ChangeEntryProps {
  entry: HistoryEntry
  isCurrent?: boolean
  /** What can be done about it. */
  children: ReactNode
}

function ChangeEntry({ entry, isCurrent, children }: ChangeEntryProps): ReactNode {
  const [open, setOpen] = useState(false)
  const { path } = splitNoteId(entry.id)

  return (
    <li className="change-entry stack tight">
      <button type="button" className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Chevron />
        <span className="grow">
          <span className="truncate">{entry.summary}</span>
          <span className="hint truncate">
            by {entry.author}
            {!entry.summary.includes(path) && ` · ${path}`}
          </span>
        </span>
        {isCurrent && <Tag>Current</Tag>}
        <Time at={entry.at} />
      </button>
      {open && (
        <>
          <RevisionDiff id={entry.id} from={entry.previousRevision} to={entry.revision} />
          <div className="row wrap">{children}</div>
        </>
      )}
    </li>
  )
}

export function RevisionDiff(input: {
  id: string
  from: string | null
  to: string | null
}): ReactNode {
  const compared = useAnswer('notes.diff', input)
  return <Loaded query={compared}>{({ diff }) => <Diff diff={diff} />}</Loaded>
}

function Erase({ id }: { id: string }): ReactNode {
  const askToErase = use(AskToErase)
  return (
    <Button small onClick={() => askToErase(id)}>
      Erase for good…
    </Button>
  )
}

function Restore(props: { id: string; revision: string; over: string | null; verb: string }) {
  const { id, revision, over, verb } = props
  const restoring = useAction(async () => {
    await call('notes.restore', { id, revision, expectedRevision: over })
    toast('Restored.')
  })

  return (
    <>
      <Button small icon={RotateCcw} busy={restoring.isPending} onClick={() => restoring.mutate()}>
        {verb}
      </Button>
      <ErrorNotice error={restoring.error} />
    </>
  )
}
