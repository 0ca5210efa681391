import { useQuery } from '@tanstack/react-query'
import { Archive, Link, MessageSquarePlus, Pencil, Plus, Unlink } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Claim, CroftError, type Subject } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { ActionDialog } from '../../ui/dialog.tsx'
import { SelectField } from '../../ui/fields.tsx'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { Loaded } from '../../ui/states.tsx'
import { keyOfSubject } from './attention.ts'
import { CheckDialog, RewordDialog } from './editors.tsx'
import { StatementDialog } from './statement.tsx'
import { kindWords } from './wording.ts'

interface ClaimProps {
  subject: Subject
  claim: Claim
}

type DialogProps = ClaimProps & { onClose: () => void }

const dialogs = {
  say: StatementDialog,
  reword: RewordDialog,
  check: CheckDialog,
  attach: AttachDialog,
  detach: DetachDialog,
  retire: RetireDialog,
}

export function ClaimMenu({ subject, claim }: ClaimProps): ReactNode {
  const [open, setOpen] = useState<keyof typeof dialogs | null>(null)
  const Dialog = open && dialogs[open]

  const detach = { title: 'Detach from here…', icon: Unlink, run: () => setOpen('detach') }
  const say = { title: 'Say what you saw…', icon: MessageSquarePlus, run: () => setOpen('say') }
  const items: MenuItem[] = [
    ...(subject.kind === 'project' ? [say] : []),
    { title: 'Reword…', icon: Pencil, run: () => setOpen('reword') },
    { title: 'Add a check…', icon: Plus, run: () => setOpen('check') },
    { title: 'Attach to other work…', icon: Link, run: () => setOpen('attach') },
    ...(claim.subjects.length > 1 ? [detach] : []),
    { title: 'Retire…', icon: Archive, danger: true, run: () => setOpen('retire') },
  ]

  return (
    <>
      <Menu label="Change the claim" items={items} />
      {Dialog && <Dialog {...{ subject, claim }} onClose={() => setOpen(null)} />}
    </>
  )
}

async function everySubject(): Promise<Subject[]> {
  const [{ workflows }, { steps }, { projects }] = await Promise.all([
    call('workflows.list', {}),
    call('steps.list', {}),
    call('projects.list', {}),
  ])

  return [
    ...workflows.map(({ name }): Subject => ({ kind: 'workflow', name })),
    ...steps.map(({ name }): Subject => ({ kind: 'step', name })),
    ...projects.map(({ name }): Subject => ({ kind: 'project', name })),
  ]
}

function AttachDialog({ claim, onClose }: DialogProps): ReactNode {
  const listed = useQuery({ queryKey: ['subjects'], queryFn: everySubject, gcTime: 0 })
  const [chosenKey, setChosenKey] = useState<string>()

  const attached = new Set(claim.subjects.map(keyOfSubject))
  const others = listed.data?.filter((other) => !attached.has(keyOfSubject(other))) ?? []
  const chosen = others.find((other) => keyOfSubject(other) === chosenKey) ?? others[0]

  function attach(): Promise<unknown> {
    if (!chosen) throw new CroftError('invalid_input', 'There is nothing to attach it to.')
    return call('claims.attach', { ...chosen, id: claim.id })
  }

  return (
    <ActionDialog title="Attach the claim" verb="Attach" action={attach} onClose={onClose}>
      <p className="claim-text">{claim.text}</p>
      <Loaded query={listed}>
        {() =>
          chosen ? (
            <SelectField
              label="Also claim it of"
              hint="The same checks run there, and it has a status of its own."
              value={keyOfSubject(chosen)}
              options={others.map((other) => ({
                value: keyOfSubject(other),
                title: `${kindWords[other.kind]} ${other.name}`,
              }))}
              onChoose={setChosenKey}
            />
          ) : (
            <p className="soft">You have no other workflow, step or project.</p>
          )
        }
      </Loaded>
    </ActionDialog>
  )
}

function DetachDialog({ subject, claim, onClose }: DialogProps): ReactNode {
  return (
    <ActionDialog
      title={`Detach it from ${subject.name}?`}
      verb="Detach"
      action={() => call('claims.detach', { ...subject, id: claim.id })}
      onClose={onClose}
    >
      <p className="claim-text">{claim.text}</p>
      <p className="soft">It stays on your other work, and can be attached again from there.</p>
    </ActionDialog>
  )
}

function RetireDialog({ claim, onClose }: DialogProps): ReactNode {
  return (
    <ActionDialog
      title="Retire this claim?"
      verb="Retire"
      danger
      action={() => call('claims.retire', { id: claim.id })}
      onClose={onClose}
    >
      <p className="claim-text">{claim.text}</p>
      <p className="soft">
        It is no longer claimed of {claim.subjects.map(({ name }) => name).join(', ')}, and its
        checks stop. Its evidence is kept.
      </p>
    </ActionDialog>
  )
}
