import { type Span, trimmed } from './sentences.ts'

export interface Clause extends Span {
  /** What parts it from the clause before, in lower case: "but", "because", ";". Empty for the first. */
  joint: string
}

const verbs = `is|are|was|were|has|have|had|does|do|did|will|can|should|must|\\p{L}+n['’]t`
const subject = `(?:i|we|you|he|she|it|they|there|let)\\b|(?:[\\p{L}'’]+\\s){1,3}(?:${verbs})\\b`

const joints = new RegExp(
  [
    String.raw`[;；]|\s[-–]{1,2}\s|—`,
    String.raw`,?\s(?:but|because|although|though|whereas|however|unless|so that)\b,?`,
    String.raw`,\s(?:so|yet|while|since|which|then)\b`,
    String.raw`(?<=^(?:since|because|as|given that)\s[^,]{1,120}),`,
    // These also join the items of a list, so they part clauses only before a new subject.
    String.raw`(?:,?\s(?:and|so|while|since)|,)(?=\s(?:${subject}))`,
  ].join('|'),
  'giu',
)

/** The clauses of a sentence, with their places in the text that the sentence came from. */
export function clausesOf({ text, start }: Span): Clause[] {
  const clauses: Clause[] = []
  let from = 0
  let joint = ''

  const close = (end: number) => {
    const span = trimmed(text.slice(from, end), start + from)
    if (span) clauses.push({ ...span, joint })
  }

  for (const { 0: mark, index } of text.matchAll(joints)) {
    const word = mark.replace(/^[,\s]+|[,\s]+$/g, '').toLowerCase()
    // "Robin and Sam are twins" is one clause, and so is "from 9 - 11".
    if (word === 'and' && text.slice(from, index).trim().split(/\s+/).length < 3) continue
    if (/^[-–]$/.test(word) && /\d\s[-–]\s\d/.test(text.slice(index - 1, index + 4))) continue
    close(index)
    from = index + mark.length
    joint = word || ','
  }
  close(text.length)
  return clauses
}
