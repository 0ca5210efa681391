import { Lock } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Person } from '../../../main/contract/index.ts'
import { refresh, useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Doorstep } from '../../shell/doorstep.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { PasscodePrompt } from './passcode-prompt.tsx'
import { PersonAvatar } from './person-avatar.tsx'
import './picker.css'
import { arrive } from './presence.ts'

/** Nobody is signed in, so no event tells of a change. */
const listEveryMs = 5000

/** `next` was asked for already, and so needs no second click. */
export function Picker({ people, next }: { people: Person[]; next?: string }): ReactNode {
  const [chosenName, setChosenName] = useState(next)
  const isAlone = people.length === 1
  const chosen = isAlone ? people[0] : people.find(({ name }) => name === chosenName)

  const entering = useAction((name: string) => call('people.signIn', { name }).then(arrive))
  const enter = entering.mutate
  const unasked = useRef(chosen && !chosen.hasPasscode ? chosen.name : undefined)

  useEffect(() => {
    if (unasked.current !== undefined) enter(unasked.current)
    unasked.current = undefined
    const timer = setInterval(() => void refresh('people.list'), listEveryMs)
    return () => clearInterval(timer)
  }, [enter])

  function choose({ name, hasPasscode }: Person): void {
    setChosenName(name)
    if (!hasPasscode) enter(name)
  }

  if (chosen?.hasPasscode)
    return (
      <PasscodePrompt
        person={chosen}
        onBack={isAlone ? undefined : () => setChosenName(undefined)}
      />
    )

  return (
    <Doorstep
      title="Who is here?"
      lead="Each of you has your own agents, conversations and memory."
    >
      <div className="stack">
        <ul className="picker" aria-label="People">
          {people.map((person) => (
            <li key={person.name}>
              <button type="button" disabled={entering.isPending} onClick={() => choose(person)}>
                <PersonAvatar person={person} size="large" />
                <strong>{person.name}</strong>
                <span className="hint">
                  {person.hasPasscode && <Lock role="img" aria-label="Has a passcode" />}
                  {person.role === 'guest' && 'Guest'}
                </span>
              </button>
            </li>
          ))}
        </ul>
        <ErrorNotice error={entering.error} />
      </div>
    </Doorstep>
  )
}
