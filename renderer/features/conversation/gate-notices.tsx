import { Anchor, Ban, Hand, OctagonX, Scissors, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  describeResponse,
  type GateBlock,
  type Message,
  type Ruling,
} from '../../../main/contract/index.ts'
import { Fold } from '../../ui/fold.tsx'
import './gate-notices.css'

const icons = {
  repair: Wrench,
  reground: Anchor,
  escalate: Hand,
  abandon: OctagonX,
  denied: Ban,
  cut: Scissors,
}

export function RulingView({ ruling }: { ruling: Ruling }): ReactNode {
  return ruling.findings.map(({ reason }, index) => <p key={index}>{reason}</p>)
}

/** What the gate did in a turn. The words that it held back stay folded, and plain text. */
export function GateNotice({ block }: { block: GateBlock }): ReactNode {
  const { response, held, ruling, denial } = block
  const Icon = icons[response]

  return (
    <div className="gate-notice" data-response={response}>
      <p className="remark hint">
        <Icon /> {describeResponse(block)}
      </p>
      {denial?.note && <p className="hint as-typed">“{denial.note}”</p>}
      {held && (
        <Fold title="What was held back, and why">
          <div className="stack tight">
            <blockquote className="held-words as-typed">{held.text}</blockquote>
            {held.calls.length > 0 && (
              <p className="hint">Held back with it: {[...new Set(held.calls)].join(', ')}.</p>
            )}
            {ruling && <RulingView ruling={ruling} />}
          </div>
        </Fold>
      )}
    </div>
  )
}

/** Stands open under a reply that went through in spite of something. */
export function ReplyWarning({ message: { ruling, allowedBy } }: { message: Message }): ReactNode {
  if (!ruling || ruling.verdict === 'pass') return null

  return (
    <div className="gate-warning stack tight" role="note" aria-label="Warning">
      <strong>
        {allowedBy ? `${allowedBy} let this reply through.` : 'Take this reply with care.'}
      </strong>
      <RulingView ruling={ruling} />
    </div>
  )
}
