import { Anchor, Ban, Hand, OctagonX, Scissors, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeResponse, type GateBlock, type Message } from '../../../main/contract/index.ts'
import { Fold } from '../../ui/fold.tsx'
import { Findings } from '../integrity/findings.tsx'
import './gate-notices.css'

const icons = {
  repair: Wrench,
  reground: Anchor,
  escalate: Hand,
  abandon: OctagonX,
  denied: Ban,
  cut: Scissors,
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
            {ruling && <Findings {...ruling} />}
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
      <Findings {...ruling} />
    </div>
  )
}

/** The quiet word under a reply that passed. A person who has decided nothing never sees it. */
export function Checked({ message: { ruling } }: { message: Message }): ReactNode {
  if (ruling?.verdict !== 'pass') return null

  return (
    <Fold title={ruling.notRun.length > 0 ? 'Partly checked' : 'Checked'}>
      <div className="gate-checked stack tight">
        <p className="soft">Nothing was found against your facts, rejected ideas and rules.</p>
        <Findings {...ruling} />
      </div>
    </Fold>
  )
}
