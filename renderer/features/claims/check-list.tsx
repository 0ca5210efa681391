import { Archive, Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Check, Claim, Subject } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'
import { IconButton } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { CheckDialog } from './editors.tsx'
import { describeFiring } from './wording.ts'

interface CheckListProps {
  subject: Subject
  claim: Claim
}

export function CheckList({ subject, claim }: CheckListProps): ReactNode {
  return (
    <ul className="check-list stack tight">
      {claim.checks.map((check) => (
        <CheckLine key={check.id} {...{ subject, claim, check }} />
      ))}
    </ul>
  )
}

function CheckLine({ subject, claim, check }: CheckListProps & { check: Check }): ReactNode {
  const [open, setOpen] = useState<'edit' | 'retire' | null>(null)
  const close = () => setOpen(null)
  const summary = check.description ? check.summary : <code>{check.summary}</code>

  return (
    <li className="row" aria-label={check.summary}>
      <div className="grow">
        <p>{summary}</p>
        <p className="caption">
          {describeFiring(check, subject.kind)} · by {check.author.name}
        </p>
      </div>
      <IconButton small icon={Pencil} label="Edit the check" onClick={() => setOpen('edit')} />
      {claim.checks.length > 1 && (
        <IconButton
          small
          icon={Archive}
          label="Retire the check"
          onClick={() => setOpen('retire')}
        />
      )}

      {open === 'edit' && <CheckDialog {...{ subject, claim, check }} onClose={close} />}
      {open === 'retire' && (
        <ActionDialog
          title="Retire this check?"
          verb="Retire"
          danger
          action={() => call('checks.retire', { id: check.id })}
          onClose={close}
        >
          <p>{summary}</p>
          <p className="soft">It no longer runs, and its evidence stops counting.</p>
        </ActionDialog>
      )}
    </li>
  )
}
