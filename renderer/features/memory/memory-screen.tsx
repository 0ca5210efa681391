import { FilePlus, History } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent, VaultSummary } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { openVault, showOverlay, usePlace } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { Button } from '../../ui/button.tsx'
import { SearchBox, SelectField } from '../../ui/fields.tsx'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Loaded } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { counted } from '../../ui/wording.ts'
import { AskToErase } from './ask-to-erase.ts'
import { useCurrentVault, vaultOptions } from './current-vault.ts'
import { EraseDialog } from './erase-dialog.tsx'
import './memory.css'
import { NoteSearch } from './note-search.tsx'
import { NoteTree, UnsavedNotes } from './note-tree.tsx'
import { NoteView } from './note-view.tsx'
import { VaultOverview } from './vault-overview.tsx'

export function MemoryScreen({ agent }: { agent: Agent }): ReactNode {
  const noteId = usePlace((place) => place.noteId)
  const vault = useCurrentVault(agent)
  const listed = useAnswer('vaults.list', {})
  const [erasing, setErasing] = useState<string>()

  const newNote = (
    <Button icon={FilePlus} onClick={() => showOverlay('new-note')}>
      New note
    </Button>
  )
  return (
    <Screen title="Memory" actions={newNote}>
      <div className="memory">
        <nav className="memory-browser" aria-label="Notes" onKeyDown={moveWithArrows}>
          <Loaded query={listed}>
            {({ vaults }) => <Browser vaults={vaults} vault={vault} noteId={noteId} />}
          </Loaded>
        </nav>
        <div className="memory-subject">
          <AskToErase value={setErasing}>
            {noteId ? (
              <NoteView key={noteId} id={noteId} />
            ) : (
              <VaultOverview key={vault} vault={vault} />
            )}
          </AskToErase>
        </div>
      </div>
      {erasing && <EraseDialog id={erasing} onClose={() => setErasing(undefined)} />}
    </Screen>
  )
}

function Browser(props: { vaults: VaultSummary[]; vault: string; noteId: string | null }) {
  const { vaults, vault, noteId } = props
  const [typed, setTyped] = useState('')
  const query = useSettled(typed.trim())

  return (
    <>
      <div className="memory-controls stack tight">
        <SelectField
          label="Vault"
          hint={<VaultSize vault={vault} />}
          value={vault}
          options={vaultOptions(vaults)}
          onChoose={openVault}
        />
        <SearchBox label="Search all vaults" value={typed} onText={setTyped} />
      </div>

      <div className="memory-notes">
        {query ? (
          <NoteSearch query={query} />
        ) : (
          <>
            <UnsavedNotes />
            <ListItem current={noteId === null} onClick={() => openVault(vault)}>
              <History /> Overview
            </ListItem>
            <NoteTree key={vault} vault={vault} folder="" />
          </>
        )}
      </div>
    </>
  )
}

function VaultSize({ vault }: { vault: string }): ReactNode {
  const { data, isError } = useAnswer('vaults.status', { vault })
  if (isError) return 'It cannot be read.'
  if (!data) return 'Counting…'

  const held = data.heldEdits > 0 ? ` · ${counted(data.heldEdits, 'held edit')}` : ''
  return counted(data.notes, 'note') + held
}
