import { Archive, FileText, History, Pencil, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type GovernedEntry, isAdult } from '../../../../main/contract/index.ts'
import { useAnswer } from '../../../client/queries.ts'
import { call } from '../../../client/runtime.ts'
import { openNote } from '../../../shell/navigation.ts'
import { ActionDialog, Dialog } from '../../../ui/dialog.tsx'
import { Tag } from '../../../ui/marks.tsx'
import { Menu, type MenuItem } from '../../../ui/menu.tsx'
import { Loaded } from '../../../ui/states.tsx'
import { useMe } from '../../people/use-people.ts'
import { EntryDialog } from './entry-dialog.tsx'
import { EntryWords, Provenance } from './entry-view.tsx'
import { kindWords, nounOf, scopeTitle } from './wording.ts'

const standings = { in_force: 'In force', superseded: 'Replaced', retired: 'Retired' }

export function EntryRow({ entry }: { entry: GovernedEntry }): ReactNode {
  const { id, kind, scope, status } = entry
  const { icon: Icon, title } = kindWords[kind]
  const [open, setOpen] = useState<'revise' | 'retire' | 'history'>()
  const close = () => setOpen(undefined)
  const role = useMe()?.role ?? 'guest'

  const changes: Record<GovernedEntry['status'], MenuItem[]> = {
    in_force: [
      { title: 'Revise…', icon: Pencil, run: () => setOpen('revise') },
      { title: 'Retire…', icon: Archive, run: () => setOpen('retire') },
    ],
    retired: [{ title: 'Bring back…', icon: Undo2, run: () => setOpen('revise') }],
    superseded: [],
  }
  const items = [
    ...(scope.kind !== 'household' || isAdult(role) ? changes[status] : []),
    { title: 'History', icon: History, run: () => setOpen('history') },
    { title: 'Open its note', icon: FileText, run: () => openNote(entry.note) },
  ]

  return (
    <li className="decided-row" data-ended={status !== 'in_force'}>
      <Icon />
      <div className="grow">
        <EntryWords {...entry} />
        <p className="hint">
          {title} · {scopeTitle(scope)}
          {entry.forGuests && ' and its guests'} · <Provenance entry={entry} />
        </p>
      </div>
      {status !== 'in_force' && <Tag>{standings[status]}</Tag>}
      <Menu label={`${title}: ${entry.text.slice(0, 60)}`} items={items} />

      {open === 'revise' && <EntryDialog start={entry} onClose={close} />}
      {open === 'history' && <HistoryDialog id={id} onClose={close} />}
      {open === 'retire' && (
        <ActionDialog
          title={`Retire this ${nounOf(kind)}?`}
          verb="Retire"
          action={() => call('facts.retire', { id })}
          onClose={close}
        >
          <div>
            <EntryWords {...entry} />
          </div>
          <p className="hint">Agents are no longer held to it. You can bring it back later.</p>
        </ActionDialog>
      )}
    </li>
  )
}

function HistoryDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const read = useAnswer('governed.read', { id })

  return (
    <Dialog title="History" onClose={onClose}>
      <Loaded query={read}>
        {({ chain }) => (
          <ol className="divided" aria-label="Its wordings, the newest first">
            {chain.map((entry) => (
              <li key={entry.id} className="decided-row" data-ended={entry.status !== 'in_force'}>
                <div className="grow">
                  <EntryWords {...entry} />
                  <p className="hint">
                    <Provenance entry={entry} />
                  </p>
                </div>
                <Tag>{standings[entry.status]}</Tag>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Dialog>
  )
}
