import { type ReactNode, useState } from 'react'
import { isAdult } from '../../../main/contract/index.ts'
import { Button } from '../../ui/button.tsx'
import { Section } from '../../ui/section.tsx'
import { useMe } from '../people/use-people.ts'
import { ExportRow } from './export-row.tsx'
import { RemoveDialog } from './remove-dialog.tsx'
import { EraseVisitDialog, Visits } from './visits.tsx'

const endings = {
  adult: { title: 'Leave the household', hint: 'Erases everything of yours.', verb: 'Leave' },
  guest: { title: 'End your visit', hint: 'Erases what you made, kept or not.', verb: 'Erase' },
}

export function OwnThings(): ReactNode {
  const me = useMe()
  const [isAsking, setAsking] = useState(false)
  if (!me) return null

  const ending = (me.role === 'adult' || me.role === 'guest') && endings[me.role]
  const close = () => setAsking(false)

  return (
    <>
      {isAdult(me.role) && <Visits />}

      <Section title="Your things">
        <div className="card divided">
          <ExportRow />
          {ending && (
            <div className="row">
              <div className="grow">
                <strong>{ending.title}</strong>
                <p className="hint">{ending.hint}</p>
              </div>
              <Button onClick={() => setAsking(true)}>{ending.verb}</Button>
            </div>
          )}
        </div>
      </Section>

      {isAsking && me.role === 'adult' && <RemoveDialog person={me} onClose={close} />}
      {isAsking && me.role === 'guest' && <EraseVisitDialog name={me.name} onClose={close} />}
    </>
  )
}
