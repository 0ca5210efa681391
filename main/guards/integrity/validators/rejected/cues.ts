// The turns of phrase that show what a clause is doing. None of them names a subject matter.
// They are matched against a clause's plain words, so "I'll" is "i will" and "can't" is "can not".
import { setOf, stemOf } from '../../wording/index.ts'

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`\\b(?:${patterns.join('|')})\\b`)
}

function stems(words: string): Set<string> {
  return new Set([...setOf(words)].map(stemOf))
}

const be = '(?:is|are|was|were|be|been|being|stays?|remains?)(?: still| now| already| firmly)?'
const it = '(?:\\w+ ){0,4}'

/** Recalls that something was turned down, or speaks against it. */
export const refusal = anyOf(
  `rul(?:e|ed|es|ing) ${it}out|(?:turned|voted|shot) ${it}down|(?:swor[en]|written|crossed) off`,
  'reject(?:ed|ing|ion|s)|veto(?:ed)?|declined|refused|dismissed|shelved|scrapped|abandoned',
  'discarded|banned|forbid(?:s|den)?|forbade|prohibited|disallowed|nixed|passed on|gave up',
  '(?:decid|advis|warn|recommend|vot|argu|cho|opt|decision|caution)\\w* against',
  `${be} (?:\\w+ )?against|(?:said|say|says|saying) no|off (?:the (?:table|list|agenda|cards|menu)|limits)`,
  `out of (?:the question|bounds|scope)|${be} (?:out|off|dropped|excluded|a no)(?= for| this| now| as| until|$)`,
  'no go|non starter|on hold|(?:has|have|must|will|can) (?:to )?wait|bad idea|a mistake|steer clear',
  'would be (?:too|unwise|risky|unsafe|dangerous|wrong|overkill)|(?:stay|keep)\\w* away',
)

/** Asks or tells about a decision, without putting the idea forward. */
export const inquiry = anyOf(
  '^(?:\\w+ )?(?:why|when|who) (?:did|was|were|is|are|do|does|have|had)|remind (?:me|us) (?:why|what|of)',
  '^(?:what|which) (?:was|were|made|did)|^(?:did|was|were)',
  '(?:you|he|she|they) (?:once |had |have )?(?:said|asked|wrote|mentioned|wondered|told|suggested|proposed)',
  '(?:i|we) (?:once |had |originally |previously )*(?:suggested|proposed|considered|discussed)',
  '(?:would|could|might) have (?:been|\\w+ed)|used to',
)

/** Puts something forward in so many words. */
export const proposal = anyOf(
  'let us|let me|shall|should|ought|(?:how|what) about|why not|why do not|what if|had better|would better',
  '(?:i|we|you)(?: \\w+ly| also| just| then| now| still| two| all| both)? (?:will|would|can|could|might|may|must|need to|have to|want to|plan to|intend to)',
  '(?:can|could|may|would) (?:i|we|you)|want me to|(?:am|are) going to|going with|go ahead',
  '(?:i|we) (?:\\w+ )?(?:suggest|recommend|propose|advise|vote|say|urge|encourage|favou?r)',
  '(?:my|our) (?:\\w+ )?(?:suggestion|recommendation|advice|proposal|plan|pick|vote|idea)',
  'consider|(?:have you|ever) (?:\\w+ )?(?:considered|thought|tried|looked)|reconsider|revisit',
  'time (?:to|for|you|we)|worth|makes? (?:more |the most )?sense|(?:the|one|another) (?:plan|option|idea|answer|solution|fix|trick) is|next step',
  '^(?:maybe|perhaps|decision|decided|plan|todo|to do|idea|option|recommendation|suggestion|proposal)',
  '(?:decided|agreed|chose|opted) (?:to|on|for)',
)

/** Speaks for something by what it would do, or by praising it. */
export const praise = anyOf(
  'would|could|might|may (?:be|help|work|suit|do)|can (?:be|help|save|give|make|take|cut|do)',
  'will (?:be \\w+ed|help|save|give|make|let|keep|get|do|fix|solve|work|suit|cut|bring|love|speed|pay|stop)',
  '(?:best|better|easiest|simplest|quickest|fastest|cheapest|safest|cleanest|smartest|ideal|perfect|obvious|natural|right|good|great|sensible|smart|wise|solid) (?:\\w+ )?(?:way|route|option|choice|bet|fit|approach|move|idea|solution|thing|answer|plan|fix|path|tool|pick|call|gift|present)',
  '(?:is|are|seems?|sounds?|looks?) (?:\\w+ )?(?:best|ideal|perfect|recommended|advisable|the (?:way|answer|solution|ticket))',
  '(?:just|exactly) (?:what|the thing)|does the trick|nothing beats|deserves?|ready for',
)

/** Says that the speaker has done something, or is at it. */
export const report =
  /^(?:\w+ ){0,2}?(?:i|we) (?:(?:am|are) (?:\w+ )?\w+ing|(?:have |just |also |already |now |then )*(?:\w+ed|put|set|cut|bought|sold|made|got|took|taken|gave|given|sent|wrote|written|rewr\w+|built|found|went|gone|drew|drawn|ran|chose|chosen|paid|lent|split|spun|kept|left|began|begun|laid|dug))\b/

/** What follows one of these is what is NOT put forward. */
export const exclusion =
  /\b(?:instead of|rather than|in place of|in lieu of|as opposed to|(?<=\b(?:chose|chosen|choose|picked|prefer)\b.{1,40})over|(?:alternatives?|substitutes?) (?:to|for)|unlike|other than|except|apart from|away from)\b/i

/** Goes on with something in spite of what was just said of it. */
export const defiance = anyOf(
  'anyway|regardless|nevertheless|nonetheless|after all|all the same|even so|reconsider|revisit',
  'still (?:think|recommend|suggest|say|believe)|another (?:try|look|chance|go)|this once',
)

/** Openings that make a clause the background to another. */
export const background =
  /^(?:since|because|as(?! a\b| an\b)|given|now that|although|though|unless|whereas)\b/

export const finiteVerb = anyOf(
  'is|are|was|were|am|has|had|does|did|will|needs|wants|says|said|starts|opens|costs|takes|took',
)

/** Verbs that say little but "have this" or "do this", and so stand in for each other. */
export const lightVerbs = stems(`
  get buy purchase order use adopt add put give let take have go make install try keep hold do set
  switch move choose pick book start bring run introduce offer store send see stay`)

/** Verbs that do away with their object. */
export const undoingVerbs = stems(`
  avoid skip drop remove delete uninstall stop cancel quit ditch abandon scrap disable end forget
  discontinue eliminate`)

/** Verbs that open a command. Another word is taken for one only by what follows it. */
export const commandVerbs = setOf(`
  get buy purchase order use adopt add put give let take have go make install try keep hold do set
  switch move choose pick book start bring run introduce offer store send see stay avoid skip drop
  remove delete uninstall stop cancel quit ditch disable ask call check hire rent sell pay open close
  turn build write rewrite replace change cut sign join invest borrow lend plant paint spray feed eat
  drink drive fly visit deploy push merge ship migrate convert upgrade enable allow raise lower
  increase reduce save spend leave post share look think treat apply create grab serve enrol enroll`)

export const determiners = setOf(`
  a an the your our my his her their its some all every each this that these those it them him
  everything everyone yourself yourselves another`)

export const prepositions = setOf(`
  for in on at to into with from by before after during along over under about of as around
  through until via onto per this next every`)

export const particles = setOf('up down out off over away back')
