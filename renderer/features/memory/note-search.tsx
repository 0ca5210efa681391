import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openNote, openSettings, usePlace } from '../../shell/navigation.ts'
import { ListItem } from '../../ui/list-item.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { splitNoteId } from './note-ids.ts'
import { MatchTag, meaningPauseMs, SearchRemarks } from './search-remarks.tsx'

const limit = 50

/** By keywords as they are typed, and by meaning too once the typing pauses. */
export function NoteSearch({ query }: { query: string }): ReactNode {
  const asked = { query, prefix: true, limit }
  const hasPaused = useSettled(query, meaningPauseMs, '') === query
  const words = useAnswer(
    'notes.search',
    { ...asked, mode: 'keyword' },
    { keepPrevious: true, once: true },
  )
  const whole = useAnswer('notes.search', asked, { enabled: hasPaused, once: true })
  const openId = usePlace((place) => place.noteId)
  const onSetUp = whole.isSuccess ? () => openSettings('recall') : undefined

  return (
    <Loaded query={whole.isSuccess ? whole : words}>
      {({ hits, ...report }) => (
        <>
          <ErrorNotice error={whole.error} onRetry={whole.refetch} />
          <ul aria-label="Notes found">
            {hits.map(({ id, snippet, matched }) => (
              <li key={id}>
                <ListItem current={id === openId} title={id} onClick={() => openNote(id)}>
                  <span className="memory-hit grow">
                    <span className="caption">
                      {splitNoteId(id).vault} <MatchTag matched={matched} />
                    </span>
                    <span className="truncate">{splitNoteId(id).path}</span>
                    <span className="memory-snippet hint">{snippet}</span>
                  </span>
                </ListItem>
              </li>
            ))}
          </ul>
          <p className="list-remark" role="status">
            {hits.length === 0 && whole.isPending && 'Searching…'}
            {hits.length === 0 && whole.isSuccess && 'No note matches.'}
            {hits.length === limit && `These are the best ${limit}. Add a word to narrow them.`}
          </p>
          <div className="memory-remarks">
            <SearchRemarks report={report} onSetUp={onSetUp} />
          </div>
        </>
      )}
    </Loaded>
  )
}
