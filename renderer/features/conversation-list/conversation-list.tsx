import { CircleAlert, Hand, Plus, SquarePen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent, Conversation, TurnState } from '../../../main/contract/index.ts'
import { usePages } from '../../client/queries.ts'
import { newConversation, openConversation, showOverlay, usePlace } from '../../shell/navigation.ts'
import { IconButton } from '../../ui/button.tsx'
import { SearchBox } from '../../ui/fields.tsx'
import { ListItem } from '../../ui/list-item.tsx'
import { Avatar } from '../../ui/marks.tsx'
import { Spinner } from '../../ui/spinner.tsx'
import { Loaded, ShowMore } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { useDiscretion } from '../sharing/use-discretion.ts'
import './conversation-list.css'
import { ConversationMenu } from './conversation-menu.tsx'

const stateMarks: Partial<Record<TurnState, { label: string; mark: ReactNode }>> = {
  running: { label: 'Working', mark: <Spinner /> },
  waiting: { label: 'Waiting for you', mark: <Hand /> },
  failed: { label: 'Failed', mark: <CircleAlert /> },
}

export function ConversationList(props: { agents: Agent[]; currentAgent: Agent }): ReactNode {
  const { agents, currentAgent } = props
  const [typed, setTyped] = useState('')
  const query = useSettled(typed.trim())
  const discretion = useDiscretion()
  const atNew = usePlace((place) => place.screen === 'conversation' && !place.conversationId)

  return (
    <div className="conversation-list">
      <div className="conversation-list-heading row">
        <h2 className="caption grow">Agents</h2>
        <IconButton small icon={Plus} label="New agent" onClick={() => showOverlay('new-agent')} />
      </div>
      <SearchBox label="Search conversations" value={typed} onText={setTyped} />

      <ul className="conversation-list-agents stack tight">
        {agents.map(({ name, household }) => (
          <li key={name}>
            <ListItem
              current={atNew && name === currentAgent.name}
              aria-label={`New conversation with ${name}`}
              title={`New conversation with ${name}`}
              onClick={() => newConversation(name)}
            >
              <Avatar name={name} />
              <strong className="grow truncate">{name}</strong>
              <SquarePen />
            </ListItem>
            {household && (
              <p className="conversation-list-remark hint">The household’s agent. {discretion}</p>
            )}
            <Conversations agent={name} query={query} />
          </li>
        ))}
      </ul>
    </div>
  )
}

function Conversations({ agent, query }: { agent: string; query: string }): ReactNode {
  const listed = usePages('conversations.list', { agent, query: query || undefined, limit: 12 })
  const conversations = listed.data?.flatMap((page) => page.conversations) ?? []

  return (
    <div className="conversation-list-own">
      <Loaded query={listed}>
        {() =>
          conversations.length === 0 ? (
            <p className="list-remark">{query ? 'Nothing matches.' : 'No conversations yet.'}</p>
          ) : (
            <ul aria-label={`Conversations with ${agent}`}>
              {conversations.map((conversation) => (
                <ConversationRow key={conversation.id} conversation={conversation} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore query={listed} />
    </div>
  )
}

function ConversationRow({ conversation }: { conversation: Conversation }): ReactNode {
  const { id, title, state } = conversation
  const current = usePlace(
    (place) => place.screen === 'conversation' && place.conversationId === id,
  )
  const marked = state && stateMarks[state]

  return (
    <li className="conversation-row">
      <ListItem current={current} title={title} onClick={() => openConversation(conversation)}>
        <span className="grow truncate">{title}</span>
        {marked && (
          <span className="row" role="img" aria-label={marked.label} data-turn={state}>
            {marked.mark}
          </span>
        )}
      </ListItem>
      <ConversationMenu conversation={conversation} label={`More for ${title}`} />
    </li>
  )
}
