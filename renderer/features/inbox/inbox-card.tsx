import { FilePenLine, Hand, Lightbulb } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { InboxAnswer, InboxItem } from '../../../main/contract/index.ts'
import { refresh, useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openConversation } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Diff, DiffSize } from '../../ui/diff.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Time } from '../../ui/marks.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { GrantMenu } from './grant-menu.tsx'
import './inbox-card.css'

const kinds = {
  approval: { icon: Hand, says: (agent = 'An agent') => `${agent} asks first` },
  proposal: { icon: Lightbulb, says: (agent = 'An agent') => `${agent} proposes a change` },
  held_edit: { icon: FilePenLine, says: () => 'Changed outside Croft' },
}

const verbs: Record<InboxAnswer, string> = {
  allow: 'Allow',
  deny: 'Deny',
  accept: 'Accept',
  discard: 'Discard',
}

interface InboxCardProps {
  item: InboxItem
  inItsConversation?: boolean
}

/** The one card for whatever waits for a person. It never takes the focus. */
export function InboxCard({ item, inItsConversation }: InboxCardProps): ReactNode {
  const { icon: Icon, says } = kinds[item.kind]
  const { agent, conversationId } = item

  return (
    <article className="inbox-card" aria-label={item.title}>
      <header className="row">
        <Icon />
        <span className="grow">
          {says(agent)}
          {item.via && `, through ${item.via}`}
        </span>
        {!inItsConversation && agent && conversationId && (
          <Button
            small
            look="quiet"
            onClick={() => openConversation({ id: conversationId, agent })}
          >
            Open the conversation
          </Button>
        )}
        <Time at={item.at} />
      </header>

      <div className="inbox-card-body stack tight">
        <div>
          <h2>{item.title}</h2>
          <p className="hint">{item.reason}</p>
          {item.target && (
            <code className="soft">{item.command ? `in ${item.target}` : item.target}</code>
          )}
        </div>
        {item.command && <Command text={item.command} />}
        {item.diffShortened ? (
          <WholeDiff id={item.id} />
        ) : (
          item.diff && <SizedDiff diff={item.diff} />
        )}
        {item.kind === 'approval' && (
          <Fold title="Details">
            <Arguments id={item.id} />
          </Fold>
        )}
      </div>

      <Answers item={item} />
    </article>
  )
}

/** The box scrolls, so blank lines could otherwise push the worst of a command out of sight. */
function Command({ text }: { text: string }): ReactNode {
  const lines = text.split('\n').length

  return (
    <div>
      {lines > 1 && <p className="hint">{lines.toLocaleString()} lines</p>}
      <Verbatim value={text} />
    </div>
  )
}

/** The box scrolls, so the size says how much more there is than meets the eye. */
function SizedDiff({ diff }: { diff: string }): ReactNode {
  return (
    <div>
      <DiffSize diff={diff} />
      <Diff diff={diff} />
    </div>
  )
}

function WholeDiff({ id }: { id: string }): ReactNode {
  const read = useAnswer('inbox.read', { id })
  return <Loaded query={read}>{({ diff }) => diff && <SizedDiff diff={diff} />}</Loaded>
}

function Arguments({ id }: { id: string }): ReactNode {
  const read = useAnswer('inbox.read', { id })
  return <Loaded query={read}>{({ input }) => <Verbatim value={input} />}</Loaded>
}

function Answers({ item: { id, answers, grants = [] } }: { item: InboxItem }): ReactNode {
  const [note, setNote] = useState<string | null>(null)

  const answering = useAction(
    async ({ answer, grant }: { answer: InboxAnswer; grant?: string }) => {
      await call('inbox.answer', {
        id,
        answer,
        grant,
        note: answer === 'deny' && note ? note : undefined,
      })
      await refresh('inbox.list')
    },
  )

  return (
    <footer className="stack tight">
      {note !== null && (
        <TextField
          label="A note to go with Deny"
          autoFocus
          maxLength={4000}
          value={note}
          onText={setNote}
        />
      )}
      <ErrorNotice error={answering.error} />
      <div className="row">
        {answers.map((answer, index) => (
          <Button
            key={answer}
            look={index === 0 ? 'primary' : 'plain'}
            busy={answering.isPending && answering.variables.answer === answer}
            onClick={() => answering.mutate({ answer })}
          >
            {verbs[answer]}
          </Button>
        ))}
        {grants.length > 0 && (
          <GrantMenu
            grants={grants}
            onChoose={(grant) => answering.mutate({ answer: 'allow', grant })}
          />
        )}
        {answers.includes('deny') && note === null && (
          <Button look="quiet" onClick={() => setNote('')}>
            Add a note
          </Button>
        )}
      </div>
    </footer>
  )
}
