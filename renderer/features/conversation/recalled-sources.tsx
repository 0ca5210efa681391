import { FileText, MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Recalled } from '../../../main/contract/index.ts'
import { openConversation } from '../../shell/navigation.ts'
import { NoteLink } from '../markdown/markdown.tsx'
import { splitNoteId } from '../memory/note-ids.ts'

/** Where the passages came from that a reply was given. */
export function RecalledSources(props: { sources: Recalled[]; agent: string }): ReactNode {
  return (
    <div className="recalled hint" role="group" aria-label="Recalled">
      Recalled
      {props.sources.map((source) => (
        <span key={source.id} className="recalled-source">
          {source.kind === 'note' ? <FileText /> : <MessageSquare />}
          <Source source={source} agent={props.agent} />
        </span>
      ))}
    </div>
  )
}

function Source({ source, agent }: { source: Recalled; agent: string }): ReactNode {
  const { kind, id, messageId, title, day } = source
  if (kind === 'note') return <NoteLink id={id}>{splitNoteId(id).name}</NoteLink>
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
