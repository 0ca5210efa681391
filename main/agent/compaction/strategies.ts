import type { CompactedView, Strategy } from '../../contract/index.ts'
import type { Placed } from '../../records/conversations/index.ts'
import { isBulky } from '../context/index.ts'

const defaults = { resultsKept: 5, messagesKept: 20, cutMovesBack: 8 }

export const asksModel = (strategy: Strategy): strategy is 'sliding_reflect' | 'summary' =>
  strategy === 'sliding_reflect' || strategy === 'summary'

/**
 * The view that a strategy leads to, but for what a model is to write. It never brings back what
 * an earlier one left out. While a turn is open, what that turn answers stays.
 */
export function planView(
  strategy: Strategy,
  placed: Placed[],
  view: CompactedView,
  isTurnOpen: boolean,
): CompactedView {
  const spoken = placed.filter(({ role }) => role !== 'notice')
  const further = (name: 'from' | 'clearedBefore' | 'culledBefore', position = 0) => ({
    ...view,
    [name]: Math.max(view[name], position),
  })

  if (strategy === 'microcompact') {
    const results = spoken.filter(({ blocks }) => blocks.some(isBulky))
    return further('clearedBefore', results.at(-defaults.resultsKept)?.position)
  }
  if (strategy === 'cull')
    return further('culledBefore', spoken.at(-defaults.messagesKept)?.position)
  return further('from', cutIn(spoken, isTurnOpen))
}

/** The first message of the tail: best where the person spoke, and never a result without its call. */
function cutIn(spoken: Placed[], isTurnOpen: boolean): number | undefined {
  const question = isTurnOpen ? spoken.findLastIndex(({ role }) => role === 'user') : 0
  const latest = Math.min(spoken.length - defaults.messagesKept, question > 0 ? question : Infinity)
  const lastOf = (wanted: Placed['role']) =>
    spoken.findLastIndex(({ role }, at) => role === wanted && at <= latest)

  const person = lastOf('user')
  const cut = person > 1 && latest - person <= defaults.cutMovesBack ? person : lastOf('assistant')
  return cut > 1 ? spoken[cut]?.position : undefined
}
