import { type ReactNode, useState } from 'react'
import { type Learning, placeOf } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openConversation, openNote } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { TextArea } from '../../ui/fields.tsx'
import { Time } from '../../ui/marks.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { splitNoteId } from '../memory/note-ids.ts'

interface Asking {
  verb: 'Correct' | 'Forget'
  /** As it was when the button was pressed, whatever is written meanwhile. */
  learning: Learning
}

const [pageSize, mostListed] = [10, 200]
const bullet = /^[-*+] /

export function Learned(): ReactNode {
  const [limit, setLimit] = useState(pageSize)
  const [asking, setAsking] = useState<Asking>()
  const listed = useAnswer('today.learned', { limit }, { keepPrevious: true })

  return (
    <Section title="Newly learned">
      <Loaded query={listed}>
        {({ learned, hasMore, unread }) => (
          <>
            {unread.map((why) => (
              <Notice key={why} tone="attention">
                <strong>More may have been learned than is shown.</strong> {why}
              </Notice>
            ))}
            {learned.length + unread.length === 0 && (
              <p className="soft">What your agents write to memory shows here, for two weeks.</p>
            )}
            {learned.length > 0 && (
              <ul className="card divided" aria-label="Newly learned">
                {learned.map((each) => (
                  <LearnedRow
                    key={`${each.id} ${each.firstLine}`}
                    learning={each}
                    onAsk={setAsking}
                  />
                ))}
              </ul>
            )}
            {hasMore && limit < mostListed && (
              <Button small look="quiet" onClick={() => setLimit(Math.min(mostListed, limit * 3))}>
                Show more
              </Button>
            )}
          </>
        )}
      </Loaded>
      {asking && <Question {...asking} onClose={() => setAsking(undefined)} />}
    </Section>
  )
}

function LearnedRow(props: { learning: Learning; onAsk: (asking: Asking) => void }): ReactNode {
  const { learning, onAsk } = props
  const { id, text, isShortened, author, at, conversation } = learning
  const { vault, path } = splitNoteId(id)
  // The form would hold only the beginning of a long passage.
  const correct = () => (isShortened ? openNote(id) : onAsk({ verb: 'Correct', learning }))

  return (
    <li className="row wrap">
      <div className="grow">
        <p className="as-typed">
          {text.replace(bullet, '')}
          {isShortened && '…'}
        </p>
        <p className="hint">
          {author}
          {conversation && (
            <>
              , from{' '}
              <button
                type="button"
                className="link"
                onClick={() => openConversation(conversation, conversation.messageId ?? undefined)}
              >
                {conversation.title}
              </button>
            </>
          )}
          {vault === 'shared' ? ' · in the household’s ' : ' · in '}
          <button type="button" className="link" onClick={() => openNote(id)}>
            {path}
          </button>{' '}
          · <Time at={at} />
        </p>
      </div>
      <Button small look="quiet" onClick={correct}>
        Correct
      </Button>
      <Button small look="quiet" onClick={() => onAsk({ verb: 'Forget', learning })}>
        Forget
      </Button>
    </li>
  )
}

function Question({ verb, learning, onClose }: Asking & { onClose: () => void }): ReactNode {
  const mark = bullet.exec(learning.text)?.[0] ?? ''
  const [text, setText] = useState(learning.text.slice(mark.length))

  if (verb === 'Correct') {
    const save = () =>
      call('today.correct', { ...placeOf(learning), text: text.trim() && mark + text })
    return (
      <ActionDialog title="Correct this" verb="Save" action={save} onClose={onClose}>
        <TextArea label="What is true" rows={4} required value={text} onText={setText} />
      </ActionDialog>
    )
  }

  const forget = () => call('today.forget', placeOf(learning))
  return (
    <ActionDialog title="Forget this?" verb={verb} danger action={forget} onClose={onClose}>
      <p className="card as-typed">{text}</p>
      <p>
        It is taken out of the note, and agents may not write it down again. The note’s history
        keeps it until you erase the note for good.
      </p>
    </ActionDialog>
  )
}
