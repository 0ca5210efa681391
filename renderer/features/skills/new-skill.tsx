import { type ReactNode, useState } from 'react'
import { skillLimits } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { SelectField, Switch, TextArea, TextField } from '../../ui/fields.tsx'
import { toast } from '../../ui/toasts.tsx'
import { counted } from '../../ui/wording.ts'
import { SourceBrowser, unquoted } from '../imports/source-browser.tsx'

/** A vault, and whose it is. */
export type Holder = Record<'value' | 'title', string>

interface Props {
  holders: Holder[]
  first: string
  onClose: () => void
}

const mostSkipsNamed = 5

export function NewSkill({ holders, first, onClose }: Props): ReactNode {
  const [vault, setVault] = useState(first)
  const [title, setTitle] = useState('')
  const [description, setDescription] = useState('')
  const [instructions, setInstructions] = useState('')

  function save() {
    const name = title.trim().toLowerCase().replace(/\s+/g, '-')
    // A JSON string is a YAML string too, whatever it holds.
    const head = `name: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description.trim())}`
    const text = `---\n${head}\n---\n\n${instructions.trim()}\n`
    return call('skills.write', { vault, name, text, expectedRevision: null })
  }

  return (
    <ActionDialog title="Write a skill" verb="Save" action={save} onClose={onClose}>
      <TextField label="Name" placeholder="meal-plan" required value={title} onText={setTitle} />
      <TextField
        label="What it does, and when to use it"
        hint="The agent chooses the skill by this alone."
        required
        maxLength={skillLimits.descriptionCharacters}
        value={description}
        onText={setDescription}
      />
      <TextArea
        label="Instructions"
        required
        rows={5}
        value={instructions}
        onText={setInstructions}
      />
      <SelectField label="For" value={vault} options={holders} onChoose={setVault} />
    </ActionDialog>
  )
}

export function AddSkill({ holders, first, onClose }: Props): ReactNode {
  const [vault, setVault] = useState(first)
  const [path, setPath] = useState('')
  const [replace, setReplace] = useState(false)

  async function add(): Promise<void> {
    const { name, files, skipped } = await call('skills.add', {
      vault,
      path: unquoted(path),
      replace,
    })
    const named = skipped
      .slice(0, mostSkipsNamed)
      .map(({ what }) => what)
      .join(', ')
    const more = skipped.length > mostSkipsNamed ? ' and more' : ''
    toast(
      `Added ${name}, with ${counted(files.length, 'file')}.${named && ` Left out: ${named}${more}.`}`,
    )
  }

  return (
    <ActionDialog title="Add a skill" verb="Add" action={add} onClose={onClose}>
      <p className="hint">
        Open the folder that holds its SKILL.md, or choose a ZIP. Add only what you trust: agents
        follow its instructions.
      </p>
      <SourceBrowser list="ZIPs and folders" path={path} onPath={setPath} />
      <SelectField label="For" value={vault} options={holders} onChoose={setVault} />
      <Switch label="Replace a skill of the same name" on={replace} onSwitch={setReplace} />
    </ActionDialog>
  )
}
