import type { Sentence } from '../../wording/index.ts'

/** `open`: asked, supposed or told of the past. `distant`: another's word, or a quotation. */
export type Stance = 'asserted' | 'distant' | 'open'

const supposing =
  /\b(?:if|unless|whether|suppose|supposing|imagine|pretend|hypothetical(?:ly)?|in case|assuming|once upon|let['’]s say)\b/i
const unsettled =
  /\b(?:(?<!I )would|could|might|maybe|perhaps|possibly|(?<=\w )may (?:be|have|not|want|need)|wish(?:es)?|hopes?|wants?|wanted|asked|asks|wonder(?:s|ed|ing)?|consider(?:s|ed|ing)?|not sure|(?:don['’]t|do not) know|dream(?:s|ed|t)?|when (?:he|she|they|it|you|\w+ (?:is|was|turns)))\b/i
const bygone =
  /\b(?:(?<!is |are |be |being |been )used to|previously|formerly|originally|initially|ago|back then|at the time|last (?:year|month|week|term|time|night|summer|winter)|yesterday|in the past|until (?:recently|last|now)|before (?:that|the move))\b/i
const disowned =
  /\b(?:mistake(?:n|nly)?|wrong(?:ly)?|incorrect(?:ly)?|typo|outdated|out of date|false|myth|misspoke|rejected|superseded|ruled out|decided against)\b/i
const reported =
  /\b(?:(?<!as \w+ )(?:said|says|wrote|told|tells|mentioned)|claim(?:s|ed)|thinks|thought|believes|believed|insist(?:s|ed)|heard|according to|reportedly|apparently|rumou?r)\b/i
const apart =
  /\b(?:options?|alternatives?|ideas?|examples?|questions?|history|earlier|old|previous|archived?|rejected|story|fiction|what if)\b/i
const quoted = /["“][^"“”]*\s[^"“”]*\s[^"“”]*["”]/

/** What holds for every clause of a sentence. */
export function stanceOfSentence({ text, block, isQuestion, heading, leadIn }: Sentence): Stance {
  if (isQuestion && !/^(?:did you know|do you remember)\b/i.test(text)) return 'open'
  // "If it helps" and "let me know if" suppose nothing about the rest.
  const meant = text.replace(
    /\b(?:let me know|tell me) if.*|\bif (?:it helps|you like|I recall|I remember)/i,
    '',
  )
  if (supposing.test(meant) || text.includes('~~')) return 'open'
  if (block === 'quote' || block === 'code') return 'distant'

  const above = leadIn ?? heading ?? ''
  const isApart = block !== 'heading' && (apart.test(above) || reported.test(above))
  return isApart || /^according to/i.test(text) ? 'distant' : 'asserted'
}

/** `before` is the stance of the clause before, where this one carries it on. */
export function stanceOfClause(text: string, before: Stance): Stance {
  if (before === 'open' || unsettled.test(text) || bygone.test(text) || disowned.test(text))
    return 'open'
  return reported.test(text) || quoted.test(text) ? 'distant' : before
}

/** Whether it takes back what came before, as in "Sorry, that was wrong". */
export function takesBack(text: string): boolean {
  return /\b(?:(?:that|which|this)(?: is| was|['’]s) (?:wrong|incorrect|false|a mistake|a typo|not (?:true|right|so))|I meant?|scratch that|correction)\b/i.test(
    text,
  )
}
