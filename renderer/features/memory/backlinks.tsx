import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openNote } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Loaded } from '../../ui/states.tsx'
import { splitNoteId } from './note-ids.ts'

const limits = { first: 20, most: 1000 }

export function Backlinks({ id }: { id: string }): ReactNode {
  const [limit, setLimit] = useState(limits.first)
  const links = useAnswer('links.of', { id, limit }, { keepPrevious: true })
  const nameOf = (other: string) => other.replace(`soul://${splitNoteId(id).vault}/`, '')

  return (
    <section className="backlinks" aria-label="Links to this note" onKeyDown={moveWithArrows}>
      <h3 className="caption">Links to this note</h3>
      <Loaded query={links}>
        {({ backlinks, hasMore }) => (
          <>
            <ul>
              {[...Map.groupBy(backlinks, (backlink) => backlink.id)].map(([from, lines]) => (
                <li key={from}>
                  <ListItem title={from} onClick={() => openNote(from)}>
                    <span className="memory-hit grow">
                      <span className="truncate">{nameOf(from)}</span>
                      {lines.map(({ line, context }) => (
                        <span key={line} className="memory-snippet hint">
                          {context}
                        </span>
                      ))}
                    </span>
                  </ListItem>
                </li>
              ))}
            </ul>
            {backlinks.length === 0 && (
              <p className="hint">
                None yet. Write [[{splitNoteId(id).name.replace(/\.md$/i, '')}]] in another note.
              </p>
            )}
            {hasMore && limit === limits.most && <p className="hint">There are more.</p>}
            {hasMore && limit < limits.most && (
              <Button small look="quiet" onClick={() => setLimit(limits.most)}>
                Show more
              </Button>
            )}
          </>
        )}
      </Loaded>
    </section>
  )
}
