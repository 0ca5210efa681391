import { Command } from 'cmdk'
import { type ReactNode, useState } from 'react'
import { SearchRemarks } from '../features/memory/search-remarks.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { ErrorNotice } from '../ui/notice.tsx'
import { openSettings } from './navigation.ts'
import { type Entry, useNamed } from './palette-entries.tsx'
import { useFound } from './palette-search.tsx'
import './palette.css'

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const [chosen, setChosen] = useState('')
  const found = useFound(typed.trim())
  const named = useNamed(typed.trim())
  const error = found.error ?? named.error

  const groups = Object.entries({ ...named.groups, ...found.groups })
  const ids = groups.flatMap(([, entries]) => entries.map(({ id }) => id))

  const setUp = () => choose({ run: () => openSettings('recall') })

  function choose({ run }: Pick<Entry, 'run'>): void {
    onClose()
    run()
  }

  return (
    <Dialog bare title="Search and commands" onClose={onClose}>
      <Command
        className="palette"
        label="Search and commands"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={ids.includes(chosen) ? chosen : (ids[0] ?? '')}
        onValueChange={setChosen}
      >
        <Command.Input
          placeholder="Find a command, note, conversation or anything else"
          value={typed}
          onValueChange={setTyped}
        />
        <Command.List>
          {groups.map(([heading, entries]) => (
            <Entries key={heading} heading={heading} entries={entries} onChoose={choose} />
          ))}
        </Command.List>
        {ids.length === 0 && !error && (
          <p className="list-remark">{found.isSearching ? 'Searching…' : 'Nothing matches.'}</p>
        )}
        {found.report && (
          <SearchRemarks report={found.report} onSetUp={found.isWhole ? setUp : undefined} />
        )}
        <ErrorNotice error={error} />
      </Command>
    </Dialog>
  )
}

function Entries(props: { heading: string; entries: Entry[]; onChoose: (entry: Entry) => void }) {
  if (props.entries.length === 0) return null

  return (
    <Command.Group heading={props.heading}>
      {props.entries.map((entry) => (
        <Command.Item key={entry.id} value={entry.id} onSelect={() => props.onChoose(entry)}>
          <entry.icon />
          <span className="palette-words grow">
            <span className="truncate">{entry.title}</span>
            {entry.excerpt && <span className="truncate hint"> {entry.excerpt}</span>}
          </span>
          <span className="palette-detail truncate hint">{entry.detail}</span>
        </Command.Item>
      ))}
    </Command.Group>
  )
}
