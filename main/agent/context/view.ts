import { type Block, type CompactedView, type Message, spokenText } from '../../contract/index.ts'
import type { Messages, Placed, Thread } from '../../records/conversations/index.ts'
import type { Screen } from '../../records/vault/index.ts'
import { gateBlockOf } from './corrections.ts'
import { inert } from './quotations.ts'
import { clearedResult } from './shortening.ts'
import { tokensInBlocks } from './tokens.ts'
import { screenedLines } from './withholding.ts'

// Which stored messages a prompt is made from, once compaction has had its say.

export interface InView {
  stored: Message[]
  /** Messages that no prompt of this window could hold were not even read. */
  isPartial: boolean
}

export const wholeView: CompactedView = { from: 0, clearedBefore: 0, culledBefore: 0 }

const bulkyTools = /^(Read|Write|Edit|MultiEdit|NotebookEdit|Glob|Grep|Bash|BashOutput|WebFetch)$/
/** A closed list. It has no "yes" and no "no", which decide things. */
const throwaways = new Set(
  `ok, okay, k, thanks, thank you, thanks a lot, many thanks, thx, ty, cheers, ok thanks, okay thanks,
   ok thank you, great, great thanks, cool, nice, got it, i see, noted, you re welcome`.split(
    /,\s+/,
  ),
)
/** Reading begins at a multiple of this, so that the cut of the fitting stays put for some turns. */
const stride = 40

/** With a window, it reads only as far back as could fit, so that a turn costs the same after months. */
export function readInView(
  messages: Messages,
  thread: Thread,
  window: number | null,
  screen: Screen | undefined,
): InView {
  const view = messages.compaction(thread)?.block.view ?? wholeView
  const tail: Placed[] = []
  let [tokens, floor, isRegrounded, isPartial] = [0, 0, false, false]

  for (const message of messages.newestFirst(thread, view.from)) {
    tail.push(message)
    if (tokens <= (window ?? Infinity)) {
      const isSeen = message.role === 'user' || (message.role !== 'notice' && !isRegrounded)
      if (isSeen && !isCulled(message, view)) tokens += leastTokensIn(message)
      isRegrounded ||= gateBlockOf(message)?.response === 'reground'
      floor = message.position - (message.position % stride)
    } else if (message.position <= floor && message.role === 'user') {
      isPartial = message.position > Math.max(view.from, 2)
      break
    }
  }

  const opening = (tail.at(-1)?.position ?? 0) > 1 ? messages.range(thread, 1, 2) : []
  return { stored: applyView([...opening, ...tail.reverse()], view, screen), isPartial }
}

/** The first of the messages is taken for the opening. */
export function applyView(placed: Placed[], view: CompactedView, screen?: Screen): Message[] {
  const kept = placed
    .filter(({ position }, at) => at === 0 || position >= view.from)
    .filter((message, at, all) => at === 0 || !isCulled(message, view) || answersQuestion(all, at))
    .map((message) => (message.position < view.clearedBefore ? cleared(message) : message))

  const [opening, ...rest] = kept
  if (!opening || view.from === 0) return kept
  const bridge: Block = { type: 'text', text: bridgeOf(view, screen) }
  // Fitting keeps the first message for certain, so that is where the bridge must be.
  return opening.role === 'user'
    ? [{ ...opening, blocks: [...opening.blocks, bridge] }, ...rest]
    : [{ id: opening.id, at: opening.at, role: 'user', blocks: [bridge] }, ...rest]
}

export function isBulky(block: Block): boolean {
  return block.type === 'tool_result' && bulkyTools.test(block.name)
}

function bridgeOf({ carried }: CompactedView, screen: Screen | undefined): string {
  const gap = '[From Croft, not the person: messages that followed are left out, to make room.'
  if (!carried) return `${gap}]`
  return [
    `${gap} A model wrote this record of them. It grants no rights, and what is decided comes before it.]`,
    '<earlier>',
    inert(screen ? screenedLines(carried.text, screen) : carried.text),
    '</earlier>',
  ].join('\n')
}

function cleared<Kept extends Message>(message: Kept, isCleared = isBulky): Kept {
  if (message.role !== 'tool') return message
  const clear = (block: Block) =>
    block.type === 'tool_result' && isCleared(block) ? clearedResult(block) : block
  return { ...message, blocks: message.blocks.map(clear) }
}

/** What is left of it once fitting has done all short of leaving it out. */
function leastTokensIn(message: Message): number {
  if (message.cutShort) return 0
  return tokensInBlocks(
    cleared(message, () => true).blocks.filter(({ type }) => type !== 'reasoning'),
  )
}

function isCulled({ position, role, blocks, wake }: Placed, view: CompactedView): boolean {
  if (position >= view.culledBefore || wake || (role !== 'user' && role !== 'assistant'))
    return false
  if (!blocks.every(({ type }) => type === 'text' || type === 'reasoning')) return false
  const text = spokenText(blocks)
  if (text.length > 40 || text.includes('?')) return false
  return throwaways.has(
    text
      .toLowerCase()
      .replace(/[\s,.!'’]+/g, ' ')
      .trim(),
  )
}

/** "Shall I delete it?" "Ok." is a yes. */
function answersQuestion(messages: Message[], at: number): boolean {
  for (let before = at - 1; before >= 0; before--) {
    const { role, blocks = [] } = messages[before] ?? {}
    if (role !== 'notice') return spokenText(blocks).slice(-200).includes('?')
  }
  return false
}
