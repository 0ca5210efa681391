import { type ReactNode, useState } from 'react'
import { isAdult, type Person, type Vouching } from '../../../main/contract/index.ts'
import { SelectField, TextField } from '../../ui/fields.tsx'
import { usePeople } from '../people/use-people.ts'

interface VouchingState {
  adults: Person[]
  adult: Person | undefined
  passcode: string
  isTyped: boolean
  choose: (name: string) => void
  type: (passcode: string) => void
  /** Gives what was typed and empties the field, so that one passcode makes one answer. */
  take: () => Vouching | undefined
}

/** An adult's name and passcode, typed in a child's or a guest's window. */
export function useVouching(): VouchingState {
  const adults = (usePeople() ?? []).filter(({ role }) => isAdult(role))
  const [chosen, setChosen] = useState<string>()
  const [passcode, setPasscode] = useState('')
  const adult =
    adults.find(({ name }) => name === chosen) ??
    adults.find(({ hasPasscode }) => hasPasscode) ??
    adults[0]

  return {
    adults,
    adult,
    passcode,
    isTyped: passcode !== '',
    type: setPasscode,
    choose(name) {
      setChosen(name)
      setPasscode('')
    },
    take() {
      setPasscode('')
      return adult && passcode !== '' ? { name: adult.name, passcode } : undefined
    },
  }
}

export function PasscodeFields(props: { vouching: VouchingState; onEnter: () => void }): ReactNode {
  const { adults, adult, passcode, isTyped, choose, type } = props.vouching

  return (
    <>
      <p className="hint">An adult has to allow this. They can see this card in their inbox too.</p>
      <div className="row bottom vouching">
        <SelectField
          label="Adult"
          value={adult?.name ?? ''}
          options={adults.map(({ name }) => ({ value: name, title: name }))}
          onChoose={choose}
        />
        {adult?.hasPasscode === false ? (
          <p className="hint">
            {adult.name} has no passcode, and so can answer only from their own inbox.
          </p>
        ) : (
          <TextField
            label="Their passcode"
            type="password"
            value={passcode}
            onText={type}
            onKeyDown={({ key }) => key === 'Enter' && isTyped && props.onEnter()}
          />
        )}
      </div>
    </>
  )
}
