import { toCroftError } from '../../base/failures.ts'
import { type Block, describeFailure } from '../../contract/index.ts'
import type { NewMessage, Turn } from '../../records/conversations/index.ts'
import type { TurnNeeds } from './needs.ts'

/** Gives what Croft has to say beside a turn's last reply, if anything. */
export type EndingListener = (turn: Turn) => Promise<Block | undefined>

export interface Endings {
  /** `what` completes "Croft could not tell…". */
  listen(what: string, listener: EndingListener): void
  /** The notices to store with the turn's end. A listener's failure is one of them. */
  noticesFor(turn: Turn): Promise<NewMessage[]>
}

export function createEndings({ log }: TurnNeeds): Endings {
  const listeners: { what: string; listener: EndingListener }[] = []

  function untold(what: string, cause: unknown): Block {
    const error = toCroftError(cause)
    if (error.code === 'internal') log.failure(`telling ${what}`, error)
    const text = `Croft could not tell ${what}. ${describeFailure(error)}`
    return { type: 'remark', kind: 'background', text }
  }

  return {
    listen: (what, listener) => void listeners.push({ what, listener }),

    async noticesFor(turn) {
      const blocks = await Promise.all(
        listeners.map(({ what, listener }) =>
          listener(turn).catch((cause: unknown) => untold(what, cause)),
        ),
      )
      return blocks.flatMap((block) => (block ? { role: 'notice', blocks: [block] } : []))
    },
  }
}
