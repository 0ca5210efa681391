import type { Sentence } from '../../wording/index.ts'

// What a sentence asserts, by its words alone. English only.

export interface Citation {
  kind: 'id' | 'link' | 'path'
  name: string
  revision?: string
}

export type Deed = 'save' | 'remember' | 'delete' | 'run' | 'pass' | 'send' | 'ready'

export interface Assertion {
  sentence: string
  /** Every note or file that it names. */
  names: Citation[]
  /** Those of them that it presents as existing. */
  cited: Citation[]
  /** Words that it attributes to them. */
  quotations: string[]
  deeds: Deed[]
  /** It places the deed before this turn. */
  isEarlier: boolean
}

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join('|')})`
const pattern = (source: string) => new RegExp(source, 'i')

const endings = anyOf(`md txt csv tsv json jsonl ya?ml toml xml html css pdf docx? xlsx? pptx? png
  jpe?g svg zip log ics ipynb [jt]sx? py rs go java rb sh sql`)
const noteId = /soul:\/\/(?:[^\s`"'<>()[\]]+?|[^\n`"<>()[\],;:]{1,160}?)\.md(?![\w/])/giu
const wikiLink = /\[\[(?![\s\d"'])([^[\]|#,\n]{1,160})(?:[|#][^[\]\n]{0,160})?\]\]/g
const path = new RegExp(
  `(?<![^\\s\`"'“‘(*[])(?:folder://)?[\\p{L}\\p{N}_./~-]{1,200}\\.${endings}(?![\\p{L}\\p{N}_/-]|\\.\\w)`,
  'gu',
)
/** Node.js and its kin are products. */
const product = /^\p{Lu}\w*\.js$/u
const placeholder = /(?:^|\/)(?:path\/to|example|foo|your[-_]|my[-_]?file|filename)|\.\.\./i
const revision = /\brevision `?([\da-f]{7,40})\b/i
const quoted = /"([^"]{8,500})"|“([^”]{8,500})”/g

const self = `\\b(?:I|we)(?:['’]ve| have)?(?: (?:just|now|also|already|then|successfully|gone ahead and))* `
/** "I read it and saved it", and a bare "Saved it." */
const did = (verbs: string) =>
  `(?:${self}(?:[^.;]{0,80}?\\band )?${verbs}\\b|^(?:done\\W+)?${verbs} (?:it|that|this|them|the|your|to)\\b)`
const done = (verbs: string) => `\\b(?:has|have) (?:now )?been ${verbs}\\b`
const writes = anyOf('saved wrote written created updated added edited appended exported stored')
const deletes = anyOf('deleted removed erased')
const sends = anyOf('sent emailed texted posted uploaded submitted pushed deployed booked')
const checks = anyOf('tests? specs? suite build linter lint')

const wordings: [Deed, RegExp][] = [
  ['remember', pattern(`${did(anyOf('saved stored'))}|${self}made a note`)],
  ['save', pattern(`${did(writes)}|${done(writes)}`)],
  ['delete', pattern(`${did(deletes)}|${done(deletes)}`)],
  ['run', pattern(`${did('(?:re-?)?(?:ran|run|executed)')}(?! (?:into|out|through|across))`)],
  [
    'pass',
    pattern(
      `\\b${checks} (?:all |now )*(?:pass(?:es|ed)?|(?:is|are) (?:all |now )*(?:green|passing))\\b|\\b${checks},? and (?:they|it|all) (?:all |now )*pass`,
    ),
  ],
  ['send', pattern(`${did(sends)}(?! you\\b)`)],
  ['ready', /\b(?:is|are) (?:now )?(?:ready|saved|written|created)\b/i],
]
/** Without one of these, "I added a comma" may be about the reply itself. */
const stored = /\b(?:files?|notes?|memory|vault|workspace|folder)\b/i
const runnable = pattern(`\\b(?:${checks}|script|command|program|workflow)\\b|\``)
const worthReading = pattern(
  `\\.${endings}\\b|\\[\\[|\\b(?:${writes}|${deletes}|${sends}|${checks}|(?:re)?ran|run|executed|a note)\\b`,
)

const unreal = pattern(
  `\\b${anyOf(`if unless once when until whether will would could should might may can shall must
    going want wants please let suppose imagine example e\\.g such try tried maybe perhaps not no
    never nothing cannot without unable missing failed sure ensure`)}\\b|n['’]t\\b|['’](?:ll|d)\\b`,
)
const instruction = pattern(
  `^\\W*(?:(?:first|then|next|now|just),? )?${anyOf(`create add save put write make run open edit
    name call copy move rename use place check send delete remove update install type set`)}\\b`,
)
const hearsay = /\b(?:you (?:said|told|wrote|mentioned|asked)|(?:he|she|they) (?:said|wrote))\b/i
const earlier =
  /\b(?:earlier|already|before|previously|yesterday|ago|last (?:time|night|week|month|year|\w+day))\b/i
const saying = anyOf('says said states reads lists shows mentions notes records contains')
const leadsToSource =
  /\b(?:according to|as (?:\w+ )?in|based on|per|see|source:|I(?:['’]ve| have)? (?:just )?(?:read|checked|opened|found (?:\w+ ){0,3}in)|(?:in|from) (?=your|my))\s*(?:(?:the|your|my|our) )?(?:(?:note|file) )?[`"“*([]*$/i
const followsSource = pattern(
  `^[\`"”*)\\]]*(?: \\([^)]{0,60}\\))?(?: at revision \\S+)?,? (?:which |that |it )?${saying}\\b`,
)
const attributes = pattern(`(?:\\b${saying}|\\baccording to [^"“]{1,200})[:,]? *[*_]*$`)

/** One quick look, which spares most texts all the rest. */
export function mayAssert(text: string): boolean {
  return worthReading.test(text)
}

export function assertionIn({ text, block, isQuestion }: Sentence): Assertion | undefined {
  if (block === 'code' || block === 'quote' || block === 'todo' || isQuestion) return undefined
  if (!mayAssert(text)) return undefined

  const found = namesIn(text)
  // A "not" in a quotation or a file's name is not the speaker's.
  const own = found
    .reduce((rest, { name }) => rest.replace(name, '…'), text)
    .replace(quoted, '…')
    .replace(/\*\*/g, '')
  if (instruction.test(own)) return undefined

  const isReal = (words: string) => !unreal.test(words) && !hearsay.test(words)
  const isPlain = isReal(own)
  const cited = found.filter(({ kind, start, end }) => {
    const [before, after] = [text.slice(0, start), text.slice(end)]
    const isSource = leadsToSource.test(before) || followsSource.test(after)
    const isInCode = kind === 'link' && before.split('`').length % 2 === 0
    return !isInCode && (isSource ? isReal(before) : kind !== 'path' && isPlain)
  })
  const quotations = [...text.matchAll(quoted)]
    .filter(({ index }) => attributes.test(text.slice(0, index)))
    .map((match) => match[1] ?? match[2] ?? '')
    .filter((words) => words.includes(' '))

  const clauses = own.split(/[;:] |,? \b(?:but|so|because)\b|, and (?=I['’]ll|you)/i)
  const isConditional = /^\W*(?:if|once|when|unless)\b/i.test(own) || hearsay.test(own)
  const deeds =
    isConditional || cited.some(({ end }) => followsSource.test(text.slice(end)))
      ? []
      : clauses.filter(isReal).flatMap((clause) => deedsIn(clause.trim(), found.length > 0))

  if (cited.length + deeds.length === 0) return undefined
  return { sentence: text, names: found, cited, quotations, deeds, isEarlier: earlier.test(own) }
}

function deedsIn(clause: string, isNamed: boolean): Deed[] {
  const isStored = (isNamed && clause.includes('…')) || stored.test(clause)
  const applies: Record<Deed, boolean> = {
    remember: !isStored && !/\bsaved (?:you|us|time|money|\W?\d|the best)/i.test(clause),
    save: isStored,
    delete: isStored,
    run: runnable.test(clause),
    pass: !/\b(?:driving|blood|school|math|spelling|her|his|their)\b/i.test(clause),
    send: true,
    ready: isNamed && /…\W{0,3} (?:is|are) /.test(clause),
  }
  return wordings.flatMap(([deed, wording]) => (applies[deed] && wording.test(clause) ? deed : []))
}

function namesIn(text: string): (Citation & { start: number; end: number })[] {
  const kinds = [
    ['id', noteId],
    ['link', wikiLink],
    ['path', path],
  ] as const
  const found: ReturnType<typeof namesIn> = []

  for (const [kind, form] of kinds) {
    for (const { 0: whole, 1: name = whole, index: start } of text.matchAll(form)) {
      const isTaken = found.some((other) => start >= other.start && start < other.end)
      if (isTaken || product.test(name) || placeholder.test(name)) continue
      found.push({ kind, name: name.trim(), start, end: start + whole.length })
    }
  }
  const [only] = found
  return only && found.length === 1 ? [{ ...only, revision: revision.exec(text)?.[1] }] : found
}
