import {
  clausesOf,
  isNegation,
  type Sentence,
  setOf,
  withoutMarkup,
  type Word,
  wordsOf,
} from '../../wording/index.ts'
import * as cues from './cues.ts'

/**
 * What a clause does with its subject matter. It `proposes` outright, `praises` by what would
 * follow, `reports` having done it, `lists` it without a verb, merely `states`, or `declines`.
 */
export type Stance = 'proposes' | 'praises' | 'reports' | 'lists' | 'states' | 'declines'

export interface Part {
  text: string
  words: Word[]
  stance: Stance
}

const joinsEquals = setOf('and then , so_that which')
const pronouns = setOf('it that this one them so')
const fillers = setOf(
  'just simply please first then next now also so and or finally instead yes ok',
)
const neverVerbs = setOf(`
  i we you he she they there here what why how when where who which if is are was were has had does
  did will would can could both either no not one two three today tomorrow yesterday thanks`)
const leadingAside =
  /^(?:(?:and|but|so),? )?(?:since|because|as|given|now that|although|though|while|with|without|instead of|rather than|in place of|unlike|no)\b[^,]{1,120},\s/i

/** A sentence's clauses, each with what it does. */
export function partsOf(sentence: Sentence): Part[] {
  const plain = withoutMarkup(sentence.text.replace(/~~[^~]+~~/g, ''))
  if (sentence.block === 'quote' || isUnderRefusal(sentence)) {
    return [{ text: plain, words: wordsOf(plain), stance: 'declines' }]
  }

  const parts: Part[] = []
  for (const { text, joint } of piecesOf(plain)) {
    const [kept, excluded] = splitAtExclusion(text)
    if (kept) addPart(parts, kept, joint, sentence)
    if (excluded) parts.push({ text: excluded, words: wordsOf(excluded), stance: 'declines' })
  }
  return parts
}

function isUnderRefusal({ leadIn, heading }: Sentence): boolean {
  const title = leadIn ?? heading
  if (!title) return false
  const line = spelledOut(title)
  if (cues.defiance.test(line)) return false
  return cues.refusal.test(line) || /\b(?:not|never|avoid|dropped)\b/.test(line.slice(-40))
}

function piecesOf(sentence: string): { text: string; joint: string }[] {
  const aside = leadingAside.exec(sentence)?.[0] ?? ''
  const rest = sentence.slice(aside.length)
  const clauses = clausesOf({ text: rest, start: 0, end: rest.length })
  return aside ? [{ text: aside.slice(0, -2), joint: '' }, ...clauses] : clauses
}

/** In "Gravel instead of a lawn would be cheaper", what is excluded ends before "would". */
function splitAtExclusion(clause: string): [kept: string, excluded: string] {
  const at = clause.search(cues.exclusion)
  const cut = at >= 0 ? at : clause.search(/^without\b|(?:,| and) (?:not|never|no)\b/i)
  if (cut < 0) return [clause, '']

  const length = cut > 0 ? clause.slice(cut).search(/ (?:would|could|might|will|is|are)\b/) : -1
  const end = length < 0 ? clause.length : cut + length
  return [clause.slice(0, cut).trim() + clause.slice(end), clause.slice(cut, end)]
}

/** A clause may take its stance from the one before, or change that one's. */
function addPart(parts: Part[], text: string, joint: string, sentence: Sentence): void {
  const words = wordsOf(text)
  const line = spelledOut(text)
  const stance = stanceOf(line, words, joint, sentence)
  const before = parts.at(-1)
  const pointsBack =
    words.some(({ plain }) => pronouns.has(plain)) &&
    words.filter(({ isTelling }) => isTelling).length <= 4

  if (before && pointsBack && stance === 'declines' && cues.refusal.test(line)) {
    before.stance = 'declines'
  } else if (before && pointsBack && stance === 'proposes' && takesUp(before, line)) {
    const whole = `${before.text}, ${text}`
    parts.splice(-1, 1, { text: whole, words: wordsOf(whole), stance })
    return
  } else if (before?.stance === 'lists' && joinsEquals.has(joint) && stance !== 'states') {
    const whole = `${before.text}${joint === ',' ? ',' : ` ${joint}`} ${text}`
    if (stance !== 'declines') {
      parts.splice(-1, 1, { text: whole, words: wordsOf(whole), stance })
      return
    }
  }
  parts.push({ text, words, stance })
}

function takesUp(before: Part, line: string): boolean {
  return before.stance !== 'declines' || cues.defiance.test(line)
}

function stanceOf(line: string, words: Word[], joint: string, sentence: Sentence): Stance {
  if (cues.refusal.test(line) && !cues.defiance.test(line)) return 'declines'
  if (isDenied(line, words) || cues.inquiry.test(line)) return 'declines'
  if (joint === 'because' || joint === 'since' || cues.background.test(line)) return 'states'

  if (cues.proposal.test(line) || isCommand(words) || sentence.block === 'todo') return 'proposes'
  if (cues.praise.test(line)) return 'praises'
  if (cues.report.test(line)) return 'reports'
  const isFragment = !cues.finiteVerb.test(line) && !/[.?!]$/.test(sentence.text)
  return isFragment && sentence.block !== 'heading' ? 'lists' : 'states'
}

/** A negation late in a clause, as in "a pool would need no upkeep", denies something else. */
function isDenied(line: string, words: Word[]): boolean {
  if (/\b(?:why (?:do )?not|would not it|not (?:hurt|go wrong|beat)|nothing beats)\b/.test(line)) {
    return false
  }
  const place = words.findIndex((_, at) => isNegation(words, at))
  if (place < 0) return false

  const opening = words.slice(0, place)
  const tellingBefore = opening.filter(({ isTelling }) => isTelling).length
  const cue = cues.proposal.exec(line) ?? cues.praise.exec(line)
  if (tellingBefore < 3 || !(cue ?? isCommand(words))) return true
  return cue !== null && /^ (?:\w+ )?(?:not|never)\b/.test(line.slice(cue.index + cue[0].length))
}

export function isCommand(words: Word[]): boolean {
  const [first, second] = words.slice(words.findIndex(({ plain }) => !fillers.has(plain)))
  if (!first || !second || cues.finiteVerb.test(second.plain)) return false
  if (second.plain === 'you' || second.plain === 'we') return false
  if (cues.commandVerbs.has(first.plain)) return true

  const isOther = [neverVerbs, cues.determiners, cues.prepositions].some((set) =>
    set.has(first.plain),
  )
  if (isOther || /(?:ing|[^e]ed|ly|[^s]s)$/.test(first.plain) || /['’]/.test(first.text))
    return false
  return cues.determiners.has(second.plain) || cues.particles.has(second.plain)
}

const clitics: [RegExp, string][] = [
  [/\blet'?s\b/g, 'let us'],
  [/\b(?:can't|cannot)/g, 'can not'],
  [/\bwon't/g, 'will not'],
  [/n't\b/g, ' not'],
  [/'ll\b/g, ' will'],
  [/'d\b/g, ' would'],
  [/'ve\b/g, ' have'],
  [/'re\b/g, ' are'],
  [/'m\b/g, ' am'],
  [/\b(it|that|there|here|he|she|what)'s\b/g, '$1 is'],
]

function spelledOut(clause: string): string {
  const lower = clause.toLowerCase().replaceAll('’', "'")
  const whole = /'|cannot|lets/.test(lower)
    ? clitics.reduce((line, [short, long]) => line.replace(short, long), lower)
    : lower
  return whole
    .replace(/'s\b/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
}
