import type { ReactNode } from 'react'
import type { Message, Recalled } from '../../../main/contract/index.ts'
import { openConversation } from '../../shell/navigation.ts'
import { Fold } from '../../ui/fold.tsx'
import { Tag } from '../../ui/marks.tsx'
import { counted } from '../../ui/wording.ts'
import { NoteLink } from '../markdown/markdown.tsx'
import { splitNoteId } from '../memory/note-ids.ts'

/** What the model had before it for a reply. Which of it the reply drew on is not known. */
export function Given({ message, agent }: { message: Message; agent: string }): ReactNode {
  const { given = [], recalled = [] } = message
  const amounts = [
    ...(given.length > 0 ? [counted(given.length, 'note')] : []),
    ...(recalled.length > 0 ? [counted(recalled.length, 'search result')] : []),
  ]
  if (amounts.length === 0) return null

  return (
    <Fold title={`${amounts.join(' and ')} it was given`}>
      <div className="given-notes">
        <ul>
          {given.map(({ id, as }) => (
            <li key={id} className="row">
              <NoteLink id={id}>{splitNoteId(id).path}</NoteLink>
              <span className="soft">{splitNoteId(id).vault}</span>
              {as === 'pointer' && <Tag>description only</Tag>}
            </li>
          ))}
        </ul>
        {recalled.length > 0 && (
          <>
            <p className="soft">Found by searching for your message. The reply may not use them.</p>
            <ul aria-label="Recalled">
              {recalled.map((source) => (
                <li key={source.id}>
                  <Source source={source} agent={agent} />
                </li>
              ))}
            </ul>
          </>
        )}
      </div>
    </Fold>
  )
}

function Source({ source, agent }: { source: Recalled; agent: string }): ReactNode {
  const { kind, id, messageId, title, day } = source
  if (kind === 'note') return <NoteLink id={id}>{splitNoteId(id).path}</NoteLink>
  if (title === undefined) return `A conversation of ${day}`

  return (
    <button
      type="button"
      role="link"
      className="link"
      title={`${title}, ${day}`}
      onClick={() => openConversation({ id, agent }, messageId)}
    >
      {title}
    </button>
  )
}
