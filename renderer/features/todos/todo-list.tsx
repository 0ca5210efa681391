import { FileText, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { TodoItem } from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openNote } from '../../shell/navigation.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Switch, TextField } from '../../ui/fields.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Menu } from '../../ui/menu.tsx'
import { toast, toastFailure } from '../../ui/toasts.tsx'
import './todos.css'

/** As YYYY-MM-DD, which is how Swedish writes it. */
export const localToday = (): string => new Date().toLocaleDateString('sv')

export function TodoList(props: { items: TodoItem[]; namesAgents?: boolean }): ReactNode {
  return (
    <ul className="card divided todo-list">
      {props.items.map((item) => (
        <TodoRow key={item.id} item={item} namesAgent={props.namesAgents} />
      ))}
    </ul>
  )
}

function TodoRow({ item, namesAgent }: { item: TodoItem; namesAgent?: boolean }): ReactNode {
  const { id, revision: expectedRevision, title, isDone, energy, agent } = item
  const [isEditing, setEditing] = useState(false)
  const ticking = useAction(() => call('todos.update', { id, isDone: !isDone }))

  async function remove(): Promise<void> {
    await call('notes.delete', { id, expectedRevision, forget: false })
    toast('Removed. Its history stays in Memory.')
  }

  return (
    <li className="row" aria-label={title}>
      <label className="row grow" data-done={isDone}>
        <input
          type="checkbox"
          checked={isDone}
          onChange={() => ticking.mutate(undefined, { onError: toastFailure })}
        />
        <span className="grow">{title}</span>
      </label>
      {namesAgent && <span className="hint">{agent}</span>}
      {energy === 'generative' && <Tag>creative</Tag>}
      <Due item={item} />
      <Menu
        label={`More for ${title}`}
        items={[
          { title: 'Edit', icon: Pencil, run: () => setEditing(true) },
          { title: 'Open the note', icon: FileText, run: () => openNote(id) },
          {
            title: 'Remove',
            icon: Trash2,
            danger: true,
            run: () => void remove().catch(toastFailure),
          },
        ]}
      />
      {isEditing && <EditDialog item={item} onClose={() => setEditing(false)} />}
    </li>
  )
}

function Due({ item: { due, isDone } }: { item: TodoItem }): ReactNode {
  if (due === null || isDone) return null
  if (due === localToday()) return <Tag tone="attention">due today</Tag>

  const day = new Date(`${due}T12:00`).toLocaleDateString(undefined, { dateStyle: 'medium' })
  return due < localToday() ? <Tag tone="attention">was due {day}</Tag> : <Tag>due {day}</Tag>
}

function EditDialog({ item, onClose }: { item: TodoItem; onClose: () => void }): ReactNode {
  const [{ id, revision: expectedRevision }] = useState(item)
  const [title, setTitle] = useState(item.title)
  const [due, setDue] = useState(item.due ?? '')
  const [energy, setEnergy] = useState(item.energy)
  const save = () => call('todos.update', { id, expectedRevision, title, energy, due: due || null })

  return (
    <ActionDialog title="Edit the item" verb="Save" action={save} onClose={onClose}>
      <TextField label="Title" required value={title} onText={setTitle} />
      <TextField label="Due" type="date" value={due} onText={setDue} />
      <Switch
        label="Creative work"
        hint="It counts as generative in the agent’s energy. Anything else is a chore."
        on={energy === 'generative'}
        onSwitch={(on) => setEnergy(on ? 'generative' : 'consumptive')}
      />
    </ActionDialog>
  )
}
