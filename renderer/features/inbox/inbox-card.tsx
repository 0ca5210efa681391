import {
  FilePenLine,
  GitMerge,
  Hand,
  History,
  Lightbulb,
  ListChecks,
  Scale,
  ShieldAlert,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { InboxItem } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { openConversation } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Diff, DiffSize } from '../../ui/diff.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Time } from '../../ui/marks.tsx'
import { Loaded } from '../../ui/states.tsx'
import { RunLink } from '../claims/evidence-view.tsx'
import { Proposed } from '../integrity/decided/proposal.tsx'
import { Statements } from '../integrity/contradictions/statements.tsx'
import { Findings } from '../integrity/findings.tsx'
import { ConflictTexts } from '../sync/conflict.tsx'
import { Answers } from './answers.tsx'
import './inbox-card.css'
import { TodoFacts } from './todo.tsx'

/** About as much as a command's box shows without scrolling. */
const shortText = { lines: 12, characters: 800 }

const kinds = {
  approval: { icon: Hand, says: (agent = 'Croft') => `${agent} asks first` },
  escalation: { icon: ShieldAlert, says: () => 'Held back for you to decide' },
  proposal: {
    icon: Lightbulb,
    says: (agent?: string) => (agent ? `${agent} proposes a change` : 'A proposed change'),
  },
  contradiction: { icon: Scale, says: () => 'Which is true?' },
  held_edit: { icon: FilePenLine, says: () => 'Changed outside Croft' },
  conflict: { icon: GitMerge, says: () => 'Two computers disagree' },
  rewrite: { icon: History, says: () => 'Sync is paused' },
  todo: { icon: ListChecks, says: () => 'A check for you' },
}

interface InboxCardProps {
  item: InboxItem
  inItsConversation?: boolean
}

/** The one card for whatever waits for a person. It never takes the focus. */
export function InboxCard({ item, inItsConversation }: InboxCardProps): ReactNode {
  const { icon: Icon, says } = kinds[item.kind]
  const { agent, person, conversationId } = item

  return (
    <article className="inbox-card" aria-label={item.title}>
      <header className="row">
        <Icon />
        <span className="grow">
          {says(person && agent ? `${person}’s agent ${agent}` : agent)}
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
          {!item.claim && <p className="hint">{item.reason}</p>}
          {item.target && !item.proposed && (
            <code className="soft">{item.command ? `in ${item.target}` : item.target}</code>
          )}
        </div>
        {item.proposed && <Proposed proposed={item.proposed} />}
        {item.ruling && <Findings {...item.ruling} />}
        {item.kind === 'todo' && <TodoFacts item={item} />}
        {item.contradiction && <Statements {...item.contradiction} />}
        {item.command && <Command text={item.command} />}
        {item.text && <Command text={item.text} />}
        {item.kind === 'conflict' ? (
          <ConflictTexts id={item.id} />
        ) : item.diffShortened ? (
          <WholeDiff id={item.id} />
        ) : (
          item.diff && <SizedDiff diff={item.diff} />
        )}
        {item.runId !== undefined && (
          <p className="hint">
            <RunLink runId={item.runId} />
          </p>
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
  const isLong = lines > shortText.lines || text.length > shortText.characters
  const [whole, setWhole] = useState(false)

  return (
    <div className={isLong ? 'long-text' : undefined} data-whole={whole}>
      <div className="row">
        {lines > 1 && <p className="hint">{lines.toLocaleString()} lines</p>}
        {isLong && (
          <Button small look="quiet" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? 'Show less' : 'Show all'}
          </Button>
        )}
      </div>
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
