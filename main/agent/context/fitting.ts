import { sum } from '../../base/sums.ts'
import { plural } from '../../base/text.ts'
import type { ToolResultBlock } from '../../contract/index.ts'
import type { ModelMessage } from '../../models/index.ts'
import { clearedResult, shortenedMessage, shortenedResult } from './shortening.ts'
import { tokensInMessage } from './tokens.ts'

// Makes a conversation fit the room that it has. Only the projection changes, never the record.

export interface Fitted {
  messages: ModelMessage[]
  /** What was done, in words for a person. Empty if it fitted as it was. */
  steps: string[]
}

const defaults = {
  resultsKept: 5,
  messagesKept: 20,
  cutMovesBack: 8,
  /** The cut advances in strides, so that the model's prefix cache lasts for several turns. */
  strides: [10, 4, 1],
  largestResultShare: 0.5,
  largestOpeningShare: 0.25,
  fewestTokensOfAText: 50,
}

/**
 * Tries the gentlest means first. Undefined if even the harshest leaves too much. With
 * `isPartial`, these are only the opening and the end of a longer conversation.
 */
export function fitMessages(
  original: ModelMessage[],
  room: number,
  isPartial = false,
): Fitted | undefined {
  const fits = (messages: ModelMessage[]) => sum(messages, tokensInMessage) <= room
  if (fits(original)) return { messages: original, steps: [] }

  const { resultsKept, largestResultShare, messagesKept } = defaults
  let trimmed = clearOldResults(original, resultsKept)
  if (!fits(trimmed)) {
    trimmed = mapResults(trimmed, (result) => shortenedResult(result, room * largestResultShare))
  }
  // Rather the bulk of a recent result than one of the last twenty messages.
  if (!fits(slide(trimmed, Math.max(1, trimmed.length - messagesKept)))) {
    trimmed = clearOldResults(trimmed, resultsOf(trimmed.slice(-1)).length)
  }

  const before = resultsOf(original)
  const count = resultsOf(trimmed).filter((result, index) => result !== before[index]).length
  const steps = count > 0 ? [`trimmed ${plural(count, 'tool result')}`] : []
  if (fits(trimmed)) return { messages: trimmed, steps }

  const opened = withShortOpening(trimmed, room)
  const cut = chooseCut(opened, room)
  const slid = slide(opened, cut)
  const leftOut = opened.length - slid.length
  const which = isPartial ? 'the earlier messages' : plural(leftOut, 'earlier message')
  if (leftOut > 0) steps.push(`left out ${which}`)

  const messages = fits(slid) ? slid : shortenAll(slid, room, fits)
  if (messages !== slid || opened !== trimmed) steps.push('cut the middle out of the longest text')
  return messages && { messages, steps }
}

/** The tokens of what fitting gives up last: the opening, the latest question and the last messages. */
export function essentialTokens(messages: ModelMessage[]): number {
  const cut = Math.max(1, messages.length - defaults.messagesKept)
  return sum(slide(messages, cut), tokensInMessage)
}

function resultsOf(messages: ModelMessage[]): ToolResultBlock[] {
  return messages.flatMap((message) => (message.role === 'tool' ? message.blocks : []))
}

function mapResults(
  messages: ModelMessage[],
  change: (result: ToolResultBlock) => ToolResultBlock,
) {
  return messages.map((message) =>
    message.role === 'tool' ? { ...message, blocks: message.blocks.map(change) } : message,
  )
}

function clearOldResults(messages: ModelMessage[], kept: number): ModelMessage[] {
  const results = resultsOf(messages)
  const old = new Set(results.slice(0, Math.max(0, results.length - kept)))
  return mapResults(messages, (result) => (old.has(result) ? clearedResult(result) : result))
}

function questionIn(messages: ModelMessage[]): number {
  return messages.findLastIndex(({ role }) => role === 'user')
}

/** A long paste at the start would otherwise push out all that was said about it. */
function withShortOpening(messages: ModelMessage[], room: number): ModelMessage[] {
  const [opening] = messages
  if (!opening || questionIn(messages) === 0) return messages
  const short = shortenedMessage(opening, room * defaults.largestOpeningShare)
  return short === opening ? messages : messages.with(0, short)
}

/** Keeps the opening, the person's latest message, and everything from the cut on. */
function slide(messages: ModelMessage[], cut: number): ModelMessage[] {
  const question = questionIn(messages)
  const kept = messages.filter((_, index) => index === 0 || index === question || index >= cut)
  const [opening] = kept
  if (kept.length === messages.length || opening?.role !== 'user') return kept

  const text = '[Croft left out some of the messages that followed, to fit the window.]'
  return kept.with(0, { role: 'user', blocks: [...opening.blocks, { type: 'text', text }] })
}

/** The first message of the tail. It is never a result, which would part it from its call. */
function chooseCut(messages: ModelMessage[], room: number): number {
  const last = Math.max(
    1,
    messages.findLastIndex(({ role }) => role !== 'tool'),
  )
  const question = questionIn(messages)

  let earliest = last
  let used = sum(slide(messages, last), tokensInMessage)
  for (const [index, message] of [...messages.entries()].slice(1, last).reverse()) {
    if (index !== question) used += tokensInMessage(message)
    if (used > room) break
    earliest = index
  }
  if (earliest === 1) return 1

  const tail = messages.length - earliest
  const spare = tail >= defaults.messagesKept ? tail - defaults.messagesKept : Math.floor(tail / 2)
  const stridden = defaults.strides.map((stride) => Math.ceil(earliest / stride) * stride)
  const cut = stridden.find((index) => index <= Math.min(last, earliest + spare)) ?? earliest

  // Best of all is to begin where the person spoke.
  const from = Math.max(earliest, cut - defaults.cutMovesBack)
  const near = messages.slice(from, cut + 1).map(({ role }) => role)
  const offset = near.includes('user') ? near.lastIndexOf('user') : near.lastIndexOf('assistant')
  return offset < 0 ? cut + 1 : from + offset
}

/** Lowers one ceiling on every text until the whole fits, so that short texts stay whole. */
function shortenAll(
  messages: ModelMessage[],
  room: number,
  fits: (messages: ModelMessage[]) => boolean,
) {
  for (let most = room; most >= defaults.fewestTokensOfAText; most *= 0.85) {
    const shortened = messages.map((message) => shortenedMessage(message, most))
    if (fits(shortened)) return shortened
  }
  return undefined
}
