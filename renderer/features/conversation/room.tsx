import { Shrink, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  asPercent,
  type CompactionBlock,
  type Message,
  type Output,
  pressureWarnings,
  type Strategy,
  strategyWords,
} from '../../../main/contract/index.ts'
import { refresh, useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Fold } from '../../ui/fold.tsx'
import { Meter } from '../../ui/meter.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { toast } from '../../ui/toasts.tsx'
import { counted } from '../../ui/wording.ts'
import { Markdown } from '../markdown/markdown.tsx'
import './room.css'

type Room = Output<'conversations.room'>

const toneOf = (pressure: number | null) =>
  (pressure ?? 0) >= pressureWarnings[0] ? 'attention' : 'quiet'

/** For a conversation's header: how full it was at its last reply or compaction. */
export function PressureMeter({ id, messages }: { id: string; messages: Message[] }): ReactNode {
  const [open, setOpen] = useState(false)
  const last = messages.findLast(
    ({ role, pressure }) => role === 'assistant' || pressure !== undefined,
  )
  if (!last) return null

  const { pressure = null } = last
  return (
    <>
      <button
        type="button"
        className="pressure-meter row"
        title="Make room"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <span aria-hidden>
          <Meter label="Pressure" share={pressure} tone={toneOf(pressure)} />
        </span>
        {pressure === null ? 'Room unknown' : `${asPercent(pressure)} full`}
      </button>
      {open && <RoomDialog id={id} onClose={() => setOpen(false)} />}
    </>
  )
}

function RoomDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const room = useAnswer('conversations.room', { id }, { once: true })
  const changing = useAction(async (strategy: Strategy | 'undo') => {
    const { tokensBefore, tokensAfter } = await (strategy === 'undo'
      ? call('conversations.undoCompaction', { id })
      : call('conversations.compact', { id, strategy }))
    if (tokensAfter === tokensBefore) toast('That saved nothing, so nothing changed.')
    await refresh('conversations.room')
  })
  const isBusyWith = (choice: Strategy | 'undo') =>
    changing.isPending && changing.variables === choice

  return (
    <Dialog title="Make room" onClose={onClose}>
      <Loaded query={room}>
        {(read) => (
          <div className="stack tight">
            <Fullness room={read} />
            <ul className="divided">
              {read.strategies.map(({ strategy, tokensAfter, asksModel }) => (
                <li key={strategy} className="row" aria-label={strategyWords[strategy].title}>
                  <div className="grow">
                    <strong>{strategyWords[strategy].title}</strong>
                    <p className="hint">{strategyWords[strategy].summary}</p>
                  </div>
                  <Button
                    small
                    disabled={
                      tokensAfter === read.tokens || (changing.isPending && !isBusyWith(strategy))
                    }
                    busy={isBusyWith(strategy)}
                    onClick={() => changing.mutate(strategy)}
                  >
                    {savingOf(read.tokens - tokensAfter, asksModel)}
                  </Button>
                </li>
              ))}
            </ul>
            <ErrorNotice error={changing.error} />
            {read.canUndo && (
              <div className="row">
                <Button
                  icon={Undo2}
                  busy={changing.isPending}
                  onClick={() => changing.mutate('undo')}
                >
                  Undo the last one
                </Button>
              </div>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  )
}

function savingOf(tokens: number, isGuess: boolean): string {
  return tokens === 0
    ? 'Saves nothing'
    : `Free ${isGuess ? 'about ' : ''}${counted(tokens, 'token')}`
}

function Fullness({ room: { pressure, window, tokens } }: { room: Room }): ReactNode {
  const share =
    pressure === null || window === null
      ? 'The model’s window is not known.'
      : `With memory and tools, that fills ${asPercent(pressure)} of a window of ${window.toLocaleString('en')}.`

  return (
    <>
      <Meter label="Pressure" share={pressure} tone={toneOf(pressure)} />
      <p className="hint">
        The conversation takes about {counted(tokens, 'token')}. {share} Making room changes only
        what the model is sent. Memory and what you have decided are always sent afresh.
      </p>
    </>
  )
}

export function CompactionNotice({ block: { text, view } }: { block: CompactionBlock }): ReactNode {
  return (
    <>
      <p className="remark hint">
        <Shrink /> {text}
      </p>
      {view.carried && (
        <Fold title="What is carried over">
          <Markdown text={view.carried.text} />
        </Fold>
      )}
    </>
  )
}
