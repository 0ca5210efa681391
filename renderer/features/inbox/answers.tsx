import { type ReactNode, useState } from 'react'
import type { InboxAnswer, InboxItem } from '../../../main/contract/index.ts'
import { refresh, useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { TextField } from '../../ui/fields.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { GrantMenu } from './grant-menu.tsx'
import { PasscodeFields, useVouching } from './vouching.tsx'

const verbs: Record<InboxAnswer, string> = {
  allow: 'Allow',
  deny: 'Deny',
  accept: 'Accept',
  discard: 'Discard',
  supports: 'Supports',
  refutes: 'Refutes',
}

interface Choice {
  answer: InboxAnswer
  grant?: string
}

export function Answers({ item }: { item: InboxItem }): ReactNode {
  const { id, answers, grants = [], needsAdult = false } = item
  const [note, setNote] = useState<string | null>(null)
  // In an adult's own inbox the item names whose it is, and their yes needs no passcode.
  const takesPasscode = needsAdult && item.person === undefined
  const vouching = useVouching()

  const answering = useAction(async ({ answer, grant }: Choice) => {
    await call('inbox.answer', {
      id,
      answer,
      grant,
      note: answer === 'deny' && note ? note : undefined,
      adult: takesPasscode ? vouching.take() : undefined,
    })
    await refresh('inbox.list')
  })

  const canSayYes = !takesPasscode || vouching.isTyped
  const allowOnce = () => answering.mutate({ answer: 'allow' })

  return (
    <footer className="stack tight">
      {takesPasscode && <PasscodeFields vouching={vouching} onEnter={allowOnce} />}
      {note !== null && (
        <TextField
          label="A note to go with Deny"
          autoFocus
          maxLength={4000}
          value={note}
          onText={setNote}
        />
      )}
      <ErrorNotice error={answering.error} />
      <div className="row">
        {answers.map((answer, index) => (
          <Button
            key={answer}
            look={index === 0 ? 'primary' : 'plain'}
            disabled={answer === 'allow' && !canSayYes}
            busy={answering.isPending && answering.variables.answer === answer}
            onClick={() => answering.mutate({ answer })}
          >
            {verbs[answer]}
          </Button>
        ))}
        {grants.length > 0 && canSayYes && (
          <GrantMenu
            grants={grants}
            keptUnder={needsAdult ? 'People' : 'Agents'}
            onChoose={(grant) => answering.mutate({ answer: 'allow', grant })}
          />
        )}
        {answers.includes('deny') && note === null && (
          <Button look="quiet" onClick={() => setNote('')}>
            Add a note
          </Button>
        )}
      </div>
    </footer>
  )
}
