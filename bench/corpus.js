const vocabulary = 20_000
const wordsPerNote = 150
const syllables = [...'bdfgklmnprstvz'].flatMap((consonant) =>
  [...'aiou'].map((vowel) => consonant + vowel),
)

/** The made-up word of that rank. Lower ranks are more common. */
export function word(rank) {
  let text = ''
  for (let rest = rank, count = 0; count < 3; count++, rest = Math.floor(rest / syllables.length)) {
    text += syllables[rest % syllables.length]
  }
  return text
}

export function pathOf(number) {
  return `folder-${number % 100}/note-${number}.md`
}

export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 2654435761) >>> 0
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32
}

/** Words whose frequencies follow Zipf's law. The same seed gives the same words. */
export function sentenceOf(seed, length) {
  const random = randomFrom(seed)
  return Array.from({ length }, () => word(Math.floor(vocabulary ** random()))).join(' ')
}

/** A note of about 1 KB. */
export function textOf(number) {
  const words = sentenceOf(number, wordsPerNote)
  return `---\ndescription: Note ${number}\n---\n${words.replace(/(.{70}\S*) /g, '$1\n')}\n`
}
