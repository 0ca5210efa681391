import { Command } from 'cmdk'
import { ArrowRight, FileText, type LucideIcon, MessageSquare, UserRound } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type CommandId, commands } from '../../main/contract/index.ts'
import { useAnswer } from '../client/queries.ts'
import { splitNoteId } from '../features/memory/note-ids.ts'
import { switchPerson } from '../features/people/presence.ts'
import { useOffers } from '../features/people/use-offers.ts'
import { useMe, usePeople } from '../features/people/use-people.ts'
import { Dialog } from '../ui/dialog.tsx'
import { ErrorNotice } from '../ui/notice.tsx'
import { Shortcut } from '../ui/shortcut.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { openConversation, openNote } from './navigation.ts'
import './palette.css'
import { commandsOffered, runCommand } from './run-command.ts'

interface Entry {
  id: string
  icon: LucideIcon
  title: string
  detail: ReactNode
  run: () => void
}

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const [chosen, setChosen] = useState('')
  const found = useFound(typed.trim())
  const offered = commandEntries(commandsOffered(useOffers()), typed.trim())
  const people = usePeopleEntries(typed.trim())

  const groups = Object.entries({ Commands: offered, People: people, ...found.groups })
  const ids = groups.flatMap(([, entries]) => entries.map(({ id }) => id))

  function choose({ run }: Entry): void {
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
          placeholder="Find a command, conversation or note"
          value={typed}
          onValueChange={setTyped}
        />
        <Command.List>
          {groups.map(([heading, entries]) => (
            <Entries key={heading} heading={heading} entries={entries} onChoose={choose} />
          ))}
        </Command.List>
        {ids.length === 0 && !found.error && (
          <p className="list-remark">{found.searching ? 'Searching…' : 'Nothing matches.'}</p>
        )}
        {found.unsearched.map(({ vault, error }) => (
          <p key={vault} className="list-remark">
            {vault} was not searched. {error.message}
          </p>
        ))}
        <ErrorNotice error={found.error} />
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
          <span className="grow truncate">{entry.title}</span>
          <span className="hint">{entry.detail}</span>
        </Command.Item>
      ))}
    </Command.Group>
  )
}

function commandEntries(commandIds: CommandId[], typed: string): Entry[] {
  return commandIds
    .filter((id) => id !== 'go.palette')
    .map((id) => ({ id, ...commands[id] }))
    .filter(({ title }) => title.toLowerCase().includes(typed.toLowerCase()))
    .map(({ id, title, shortcut }) => ({
      id,
      icon: ArrowRight,
      title,
      detail: shortcut && <Shortcut keys={shortcut} />,
      run: () => runCommand(id),
    }))
}

function usePeopleEntries(typed: string): Entry[] {
  const me = useMe()
  return (usePeople() ?? [])
    .filter(({ name }) => name !== me?.name)
    .map(({ name }) => ({
      id: `person ${name}`,
      icon: UserRound,
      title: `Switch to ${name}`,
      detail: null,
      run: () => switchPerson(name),
    }))
    .filter(({ title }) => title.toLowerCase().includes(typed.toLowerCase()))
}

function useFound(typed: string) {
  const query = useSettled(typed)
  const talks = useAnswer('conversations.list', { query: query || undefined, limit: 6 })
  const notes = useAnswer('notes.search', { query, prefix: true }, { enabled: query !== '' })

  // Enter must never open something that was found for earlier words.
  const current = query === typed
  const conversations = (current && talks.data?.conversations) || []
  const hits = (current && notes.data?.hits) || []

  const groups: Record<string, Entry[]> = {
    Conversations: conversations.map((conversation) => ({
      id: conversation.id,
      icon: MessageSquare,
      title: conversation.title,
      detail: conversation.agent,
      run: () => openConversation(conversation),
    })),
    Notes: hits.map(({ id }) => ({
      id,
      icon: FileText,
      title: splitNoteId(id).path,
      detail: splitNoteId(id).vault,
      run: () => openNote(id),
    })),
  }

  return {
    groups,
    searching: !current || talks.isFetching || notes.isFetching,
    unsearched: notes.data?.unavailable ?? [],
    error: talks.error ?? notes.error,
  }
}
