import { FolderOpen, Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Folder } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Section } from '../../ui/section.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { FolderBrowser } from '../terminal/folder-browser.tsx'

export function FolderSettings(): ReactNode {
  const listed = useAnswer('folders.list', {})
  const [adding, setAdding] = useState(false)

  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a folder
    </Button>
  )
  return (
    <Section title="Folders" hint="Give a folder a role, then grant it under Agents." action={add}>
      <Loaded query={listed}>
        {({ folders }) =>
          folders.length === 0 ? (
            <Empty icon={FolderOpen} title="No folder has a role yet">
              A role is one word, such as “recipes”, that stands for one of your ordinary folders.
            </Empty>
          ) : (
            <ul className="card divided">
              {folders.map((folder) => (
                <FolderRow key={folder.role} folder={folder} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <FolderDialog onClose={() => setAdding(false)} />}
    </Section>
  )
}

function FolderRow({ folder }: { folder: Folder }): ReactNode {
  const { role, path } = folder
  const [dialog, setDialog] = useState<'change' | 'forget' | null>(null)
  const close = () => setDialog(null)

  return (
    <li className="row">
      <div className="grow">
        <strong>{role}</strong>
        <p className="hint">{path}</p>
      </div>
      <Menu
        label={`More for ${role}`}
        items={[
          { title: 'Change the folder', icon: Pencil, run: () => setDialog('change') },
          { title: 'Forget the role', icon: Trash2, danger: true, run: () => setDialog('forget') },
        ]}
      />

      {dialog === 'change' && <FolderDialog folder={folder} onClose={close} />}
      {dialog === 'forget' && (
        <ActionDialog
          title={`Forget “${role}”?`}
          verb="Forget"
          danger
          action={() => call('folders.remove', { role })}
          onClose={close}
        >
          <p>
            Agents that were granted it lose the grant, and their terminal tabs that hold it end.
            The folder itself is untouched.
          </p>
        </ActionDialog>
      )}
    </li>
  )
}

function FolderDialog({ folder, onClose }: { folder?: Folder; onClose: () => void }): ReactNode {
  const [role, setRole] = useState(folder?.role ?? '')
  const [path, setPath] = useState(folder?.path ?? '')

  return (
    <ActionDialog
      title={folder ? `The folder for “${role}”` : 'Add a folder'}
      verb="Save"
      action={() => call('folders.set', { role, path })}
      onClose={onClose}
    >
      {!folder && (
        <TextField
          label="Role"
          hint="One word, such as “recipes”."
          required
          value={role}
          onText={setRole}
        />
      )}
      <FolderBrowser path={path} onPath={setPath} />
    </ActionDialog>
  )
}
