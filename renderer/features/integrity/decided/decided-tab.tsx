import { Gavel, Plus, SearchX } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent, EntryKind, Output } from '../../../../main/contract/index.ts'
import { usePages } from '../../../client/queries.ts'
import { openNote } from '../../../shell/navigation.ts'
import { Button } from '../../../ui/button.tsx'
import { SearchBox, SelectField } from '../../../ui/fields.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { Empty, Loaded, ShowMore } from '../../../ui/states.tsx'
import { useSettled } from '../../../ui/use-settled.ts'
import './decided.css'
import { EntryDialog } from './entry-dialog.tsx'
import { EntryRow } from './entry-row.tsx'
import { useScopes } from './use-scopes.ts'
import { kindOptions } from './wording.ts'

type Page = Output<'governed.list'>

const pageSize = 50
const longestQuery = 200
const malformedShown = 3

export function DecidedTab({ agent }: { agent: Agent }): ReactNode {
  const scopes = useScopes('read')
  const changeable = useScopes('change')
  const [typed, setTyped] = useState('')
  const [chosenKind, setKind] = useState<EntryKind | 'all'>('all')
  const [scopeKey, setScopeKey] = useState('all')
  const [status, setStatus] = useState<'in_force' | 'ended'>('in_force')
  const [isAdding, setAdding] = useState(false)

  const query = useSettled(typed).slice(0, longestQuery)
  const kind = chosenKind === 'all' ? undefined : chosenKind
  const scope = scopes.find(({ value }) => value === scopeKey)?.scope
  const listed = usePages('governed.list', { query, kind, scope, status, limit: pageSize })
  const isNarrowed = query !== '' || kind !== undefined || scope !== undefined || status === 'ended'
  const startScope = changeable.find(({ value }) => value === scopeKey)?.scope

  return (
    <>
      <div className="row">
        <div className="grow">
          <SearchBox label="Search what is decided" value={typed} onText={setTyped} />
        </div>
        <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
          Add…
        </Button>
      </div>
      <div className="decided-fields">
        <SelectField
          label="Kind"
          value={chosenKind}
          options={[{ value: 'all', title: 'Every kind' }, ...kindOptions]}
          onChoose={setKind}
        />
        <SelectField
          label="Applies to"
          value={scopeKey}
          options={[{ value: 'all', title: 'Anyone' }, ...scopes]}
          onChoose={setScopeKey}
        />
        <SelectField
          label="Show"
          value={status}
          options={[
            { value: 'in_force', title: 'In force' },
            { value: 'ended', title: 'Retired or replaced' },
          ]}
          onChoose={setStatus}
        />
      </div>

      <Loaded query={listed}>{(pages) => <Entries pages={pages} isNarrowed={isNarrowed} />}</Loaded>
      <ShowMore query={listed} />
      {isAdding && (
        <EntryDialog
          start={{ kind: kind ?? 'fact', scope: startScope ?? { kind: 'agent', name: agent.name } }}
          onClose={() => setAdding(false)}
        />
      )}
    </>
  )
}

function Entries({ pages, isNarrowed }: { pages: Page[]; isNarrowed: boolean }): ReactNode {
  const entries = pages.flatMap((page) => page.entries)
  const { total = 0, malformed = [] } = pages[0] ?? {}

  return (
    <>
      <Malformed notes={malformed} />
      {entries.length > 0 && (
        <ol className="card divided" aria-label="What is decided">
          {entries.map((entry) => (
            <EntryRow key={entry.id} entry={entry} />
          ))}
        </ol>
      )}
      {total > entries.length && (
        <p className="hint">
          The newest {entries.length.toLocaleString()} of {total.toLocaleString()}.
        </p>
      )}
      {total === 0 &&
        (isNarrowed ? (
          <Empty icon={SearchX} title="Nothing matches">
            Try fewer words, or other choices above.
          </Empty>
        ) : (
          <Empty icon={Gavel} title="Nothing is decided yet">
            Add a fact, a decision, an idea that you have turned down, or a rule, and your agents
            are held to it. You can also select words in a conversation.
          </Empty>
        ))}
    </>
  )
}

function Malformed({ notes }: { notes: Page['malformed'] }): ReactNode {
  return (
    <>
      {notes.slice(0, malformedShown).map(({ note, problem }) => (
        <Notice
          key={note}
          tone="attention"
          actions={
            <Button small onClick={() => openNote(note)}>
              Open it
            </Button>
          }
        >
          <p className="decided-text">{note} cannot be read, so nobody is held to it.</p>
          <p className="hint">{problem}</p>
        </Notice>
      ))}
      {notes.length > malformedShown && (
        <p className="hint">More notes cannot be read. Each appears here as these are mended.</p>
      )}
    </>
  )
}
