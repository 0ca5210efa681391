import { KeyRound, Pencil, UserMinus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { isAdult, limits, type Me, type Person, type Role } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { RenameDialog } from '../../ui/rename-dialog.tsx'
import { ChildDialog } from '../children/child-dialog.tsx'
import { RemoveDialog } from '../leaving/remove-dialog.tsx'
import { ResetPasscodeDialog } from './passcode-dialogs.tsx'
import { PersonAvatar } from './person-avatar.tsx'

const roleTitles: Record<Role, string> = {
  owner: 'Owner',
  adult: 'Adult',
  child: 'Child',
  guest: 'Guest',
}

export function PersonRow({ person, me }: { person: Person; me: Me }): ReactNode {
  const [dialog, setDialog] = useState<'rules' | 'rename' | 'passcode' | 'remove' | null>(null)
  const close = () => setDialog(null)
  const isMe = person.name === me.name
  const looksAfter = isAdult(me.role) && !isAdult(person.role)

  const items: MenuItem[] = []
  if (looksAfter) items.push({ title: 'Rename', icon: Pencil, run: () => setDialog('rename') })
  if (looksAfter)
    items.push({ title: 'Set passcode', icon: KeyRound, run: () => setDialog('passcode') })
  if (!isMe && (me.role === 'owner' || (looksAfter && person.role === 'guest')))
    items.push({ title: 'Remove', icon: UserMinus, danger: true, run: () => setDialog('remove') })

  return (
    <div className="row" role="group" aria-label={person.name}>
      <PersonAvatar person={person} />
      <div className="grow">
        <strong>
          {person.name}
          {isMe && ' (you)'}
        </strong>
        <p className="hint">
          {roleTitles[person.role]} ·{' '}
          {person.hasPasscode ? 'Has a passcode' : 'No passcode, so no privacy'}
        </p>
      </div>
      {looksAfter && <Button onClick={() => setDialog('rules')}>Rules</Button>}
      {items.length > 0 && <Menu label={`More for ${person.name}`} items={items} />}

      {dialog === 'rules' && <ChildDialog child={person} onClose={close} />}
      {dialog === 'rename' && (
        <RenameDialog
          title={`Rename ${person.name}`}
          name={person.name}
          maxLength={limits.nameCharacters}
          rename={(name) => call('people.rename', { name, person: person.name })}
          onClose={close}
        />
      )}
      {dialog === 'passcode' && <ResetPasscodeDialog person={person} onClose={close} />}
      {dialog === 'remove' && <RemoveDialog person={person} onClose={close} />}
    </div>
  )
}
