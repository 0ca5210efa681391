import { Package } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Message, type OpeningPack, spokenText } from '../../../../main/contract/index.ts'
import { Fold, Verbatim } from '../../../ui/fold.tsx'
import { Tag, Time } from '../../../ui/marks.tsx'
import { counted } from '../../../ui/wording.ts'
import '../../claims/transcript-notices.css'

interface CardProps {
  message: Message
  pack: OpeningPack
  agent: string
}

/** The pack that a conversation began from. It must never pass for the person's words. */
export function PackCard({ message, pack, agent }: CardProps): ReactNode {
  return (
    <article className="work-notice stack tight" aria-label="Pack">
      <header className="row wrap">
        <Package />
        <p className="grow">
          <strong>{message.wake?.title}</strong>
        </p>
        {pack.foreign && <Tag tone="attention">Signed by someone else</Tag>}
        {pack.changes > 0 && <Tag tone="attention">Was out of date</Tag>}
        <Time at={message.at} />
      </header>
      <p className="hint">
        This conversation began from a {pack.kind} pack of about {counted(pack.tokens, 'token')}.
      </p>
      <Fold title={`What ${agent} is given`}>
        <Verbatim value={spokenText(message.blocks)} />
      </Fold>
    </article>
  )
}
