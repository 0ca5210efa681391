import { type Message, spokenText } from '../../contract/index.ts'

// What to search for, given what the person has just said.

const defaults = {
  /** Of a long message, this much of each end: a question comes before a paste, or after it. */
  endCharacters: 500,
  borrowedCharacters: 300,
  borrowedMessages: 3,
  /** In any language, a message this short may lean on the one before. */
  shortWords: 5,
  referringWords: 16,
}

const courtesies = new Set(
  `hi hello hey there good morning evening night bye goodbye thanks thank you please ok okay yes no
   sure great fine cool go on ahead continue`.split(/\s+/),
)
const refersBack =
  /^\W*(and|but|also|so|(what|how) about)\b|\b(he|him|his|she|hers?|its?|they|them|their|that|those|there|then)\b/i

const segmenter = new Intl.Segmenter('und', { granularity: 'word' })

/** None for a greeting or a wake. A follow-up gets two: with what came before, and by itself. */
export function queriesFor(stored: Message[]): string[] {
  const heard = stored.filter(({ role, queued }) => role !== 'notice' && !queued)
  const end = heard.findLastIndex(({ role }) => role === 'user') + 1
  if (end === 0 || heard[end - 1]?.wake) return []

  const start = heard.slice(0, end).findLastIndex(({ role }) => role !== 'user') + 1
  const latest = endsOf(saidIn(heard.slice(start, end)).join('\n'))
  const own = isCourtesy(latest) ? [] : [latest]
  const borrowed = isFollowUp(latest) ? borrowedFrom(saidIn(heard.slice(0, start))) : []
  return borrowed.length > 0 ? [[...own, ...borrowed].join('\n'), ...own] : own
}

function saidIn(messages: Message[]): string[] {
  return messages
    .filter(({ role, wake }) => role === 'user' && !wake)
    .map(({ blocks }) => spokenText(blocks))
}

/** Newest first, back to a message that stands by itself. */
function borrowedFrom(earlier: string[]): string[] {
  const recent = earlier
    .slice(-defaults.borrowedMessages)
    .map((text) => text.slice(0, defaults.borrowedCharacters).toWellFormed())
    .filter((text) => !isCourtesy(text))
  const whole = recent.findLastIndex((text) => !isFollowUp(text))
  return recent.slice(Math.max(whole, 0)).reverse()
}

function endsOf(text: string): string {
  const most = defaults.endCharacters
  if (text.length <= 2 * most) return text
  return `${text.slice(-most)}\n${text.slice(0, most)}`.toWellFormed()
}

function wordsIn(text: string): string[] {
  return [...segmenter.segment(text.toLowerCase())]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment)
}

function isCourtesy(text: string): boolean {
  return wordsIn(text).every((word) => courtesies.has(word))
}

function isFollowUp(text: string): boolean {
  const { length } = wordsIn(text)
  return length <= (refersBack.test(text) ? defaults.referringWords : defaults.shortWords)
}
