import { type ComponentProps, type ReactNode, useState } from 'react'
import {
  CroftError,
  type Me,
  passcodeCharacters,
  type Person,
} from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog, Dialog } from '../../ui/dialog.tsx'
import { Form, TextField } from '../../ui/fields.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { RecoveryCode } from './recovery-code.tsx'

export function NewPasscodeField(props: ComponentProps<typeof TextField>): ReactNode {
  const { fewest, most } = passcodeCharacters
  // Not "new-password": a browser that everyone shares must not offer to keep it.
  return <TextField type="password" minLength={fewest} maxLength={most} {...props} />
}

export function OwnPasscodeDialog({ me, onClose }: { me: Me; onClose: () => void }): ReactNode {
  const [hadOne] = useState(me.hasPasscode)
  const [recoveryCode, setRecoveryCode] = useState<string>()

  return (
    <Dialog
      title={
        recoveryCode ? 'Your recovery code' : hadOne ? 'Change your passcode' : 'Choose a passcode'
      }
      onClose={onClose}
    >
      {recoveryCode ? (
        <RecoveryCode code={recoveryCode} onDone={onClose} />
      ) : (
        <PasscodeForm
          hasOne={hadOne}
          onSet={(code) => (code ? setRecoveryCode(code) : onClose())}
          onClose={onClose}
        />
      )}
    </Dialog>
  )
}

interface PasscodeFormProps {
  hasOne: boolean
  onSet: (recoveryCode: string | undefined) => void
  onClose: () => void
}

function PasscodeForm({ hasOne, onSet, onClose }: PasscodeFormProps): ReactNode {
  const [current, setCurrent] = useState('')
  const [passcode, setPasscode] = useState('')
  const [again, setAgain] = useState('')

  const setting = useAction(async (next: string | null) => {
    if (next !== null && next !== again)
      throw new CroftError('invalid_input', 'The two passcodes differ.')
    onSet((await call('people.setPasscode', { passcode: next, current })).recoveryCode)
  })

  return (
    <Form onSubmit={() => setting.mutate(passcode)}>
      <p>
        A person without a passcode has no privacy: anyone at this computer can open their
        conversations and memory. Setting one signs you out everywhere else, and ends the tokens
        that you gave to other apps.
      </p>
      {hasOne && (
        <TextField
          label="Current passcode"
          type="password"
          required
          autoFocus
          value={current}
          onText={setCurrent}
        />
      )}
      <NewPasscodeField
        label="New passcode"
        hint={`At least ${passcodeCharacters.fewest} characters.`}
        required
        autoFocus={!hasOne}
        value={passcode}
        onText={setPasscode}
      />
      <NewPasscodeField label="The same again" required value={again} onText={setAgain} />
      <ErrorNotice error={setting.error} />
      <div className="row end">
        {hasOne && (
          <Button look="quiet" onClick={() => setting.mutate(null)}>
            Remove passcode
          </Button>
        )}
        <Button onClick={onClose}>{hasOne ? 'Cancel' : 'Not now'}</Button>
        <Button type="submit" look="primary" busy={setting.isPending}>
          Set passcode
        </Button>
      </div>
    </Form>
  )
}

export function ResetPasscodeDialog({
  person,
  onClose,
}: {
  person: Person
  onClose: () => void
}): ReactNode {
  const [passcode, setPasscode] = useState('')
  const { name } = person

  return (
    <ActionDialog
      title={`${name}’s passcode`}
      verb={passcode === '' && person.hasPasscode ? 'Remove passcode' : 'Set passcode'}
      action={() => call('people.resetPasscode', { name, passcode: passcode || null })}
      onClose={onClose}
    >
      <NewPasscodeField
        label="New passcode"
        hint={`This signs ${name} out.`}
        required={!person.hasPasscode}
        autoFocus
        value={passcode}
        onText={setPasscode}
      />
    </ActionDialog>
  )
}
