import { type PieceWriter, unfinishedLength } from '../../pieces.ts'

const hidden = '[key hidden]'

/** Let through, or each "s" that ends a piece would be held back in case "k-" came next. */
const harmlessStart = 3

/** A stretch of a key this long is hidden even where the server has cut off the rest. */
const tellingLength = 12

/** Local servers take any key, so people type a word. Hiding that word would spoil replies. */
export function isPlaceholder(key: string): boolean {
  return key.length < 6 || /^(?:[a-z]{1,11}|lm-studio|not-needed)$/i.test(key)
}

/** For a server's complaints, which often quote the key that it was sent, or a part of it. */
export function hideKeyInComplaint(complaint: string, key: string | null): string {
  if (key === null || key.length <= harmlessStart) return complaint

  return spellingsOf(key)
    .reduce((text, spelling) => text.replaceAll(spelling, hidden), complaint)
    .replace(/[\w+/-]+/g, (word) => (quotesKey(word, key) ? hidden : word))
}

export function spellingsOf(key: string): string[] {
  return [...new Set([key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)])]
}

function quotesKey(word: string, key: string): boolean {
  for (let start = 0; start + tellingLength <= word.length; start++) {
    if (key.includes(word.slice(start, start + tellingLength))) return true
  }
  return false
}

export function hideKeyInReply(text: string, key: string | null): string {
  if (key === null || isPlaceholder(key)) return text
  return text.replaceAll(key, () => key.slice(0, harmlessStart) + hidden)
}

/** `hideKeyInReply`, however the stream splits the key. */
export function hidingKey(key: string | null, next: PieceWriter): PieceWriter {
  if (key === null || isPlaceholder(key)) return next
  let lastShown = ''
  let held = ''

  return {
    write(piece) {
      const text = hideKeyInReply(lastShown + held + piece, key)
      const cut = text.length - Math.max(0, unfinishedLength(text, key) - harmlessStart)
      next.write(text.slice(lastShown.length, cut))
      lastShown = text.slice(0, cut).slice(-harmlessStart)
      held = text.slice(cut)
    },
    end() {
      next.write(held)
      next.end()
    },
  }
}
