import { z } from 'zod'

export const ruleLimits = { phrases: 200, phraseLength: 500, patternLength: 1000, arguments: 20 }

/** What a rule asks the gate to do. `repair` takes a text rule with a replacement. */
export const ruleResponse = z.enum(['warn', 'repair', 'reground', 'escalate', 'abandon'])
export type RuleResponse = z.infer<typeof ruleResponse>

const actionKind = z.enum(['reply', 'note', 'tool', 'decision'])
export type RuleTarget = z.infer<typeof actionKind>

const phrase = z.string().trim().min(1).max(ruleLimits.phraseLength)
const phrases = z.array(phrase).min(1).max(ruleLimits.phrases)

const response = ruleResponse.optional().describe("Absent: the gate's policy decides.")
const appliesTo = z
  .array(actionKind)
  .min(1)
  .optional()
  .describe('Absent: all kinds, but for required text, which is asked of replies.')

const textRule = z
  .object({
    on: z.literal('text'),
    must: z.enum(['avoid', 'include']).default('avoid'),
    /** Whole words or phrases, in any case. Any one of them counts. */
    words: phrases.optional(),
    /** In RE2's syntax, in any case. */
    pattern: z.string().min(1).max(ruleLimits.patternLength).optional(),
    /** What stands in place of what is avoided. */
    replacement: z.string().max(ruleLimits.phraseLength).optional(),
    appliesTo,
    response,
  })
  .refine(({ words, pattern }) => (words === undefined) !== (pattern === undefined), {
    error: 'give either words or a pattern',
  })
  .refine(({ must, replacement }) => must === 'avoid' || replacement === undefined, {
    error: 'only text that is avoided has a replacement',
  })

/** What an invariant demands. */
export const rule = z
  .discriminatedUnion('on', [
    /** The entry's own text, judged by a model. */
    z.object({ on: z.literal('words'), appliesTo, response }),
    z.object({
      on: z.literal('path'),
      /** Globs for files, and for notes by their path in a vault or their `soul://` id. */
      globs: phrases,
      except: phrases.optional(),
      access: z.enum(['read', 'write', 'any']).default('any'),
      response,
    }),
    z.object({
      on: z.literal('command'),
      program: phrase.regex(/^\S+$/, 'is one word, with no arguments'),
      /** All of these must be among its arguments, in any order. */
      arguments: z.array(phrase).max(ruleLimits.arguments).optional(),
      response,
    }),
    /** `*` stands for any part of a name. */
    z.object({ on: z.literal('tool'), tools: phrases, response }),
    textRule,
    z.object({
      on: z.literal('size'),
      most: z.int().min(1),
      unit: z.enum(['characters', 'words', 'lines']),
      appliesTo,
      response,
    }),
  ])
  .refine((made) => made.response !== 'repair' || hasReplacement(made), {
    error: 'only a text rule with a replacement can be repaired',
  })
export type Rule = z.infer<typeof rule>
export type RuleOn<On extends Rule['on']> = Extract<Rule, { on: On }>

function hasReplacement(made: object): boolean {
  return 'replacement' in made && made.replacement !== undefined
}

/** The kinds of action that a rule is held against. */
export function targetsOf(made: Rule): RuleTarget[] {
  if (made.on === 'path' || made.on === 'command' || made.on === 'tool')
    return ['note', 'tool', 'decision']
  return (
    made.appliesTo ??
    (made.on === 'text' && made.must === 'include' ? ['reply'] : actionKind.options)
  )
}

const targetNames: Record<RuleTarget, string> = {
  reply: 'replies',
  note: 'notes',
  tool: 'tool calls',
  decision: 'decisions',
}

const listed = (items: string[], type: Intl.ListFormatType = 'disjunction') =>
  new Intl.ListFormat('en-GB', { type }).format(items)
const quoted = (items: string[]) => listed(items.map((item) => `“${item}”`))

/** A rule said in words. One in plain words has none but its entry's own. */
export function describeRule(made: Rule): string | undefined {
  const targets = targetsOf(made).map((target) => targetNames[target])
  const where =
    targets.length === actionKind.options.length ? '' : ` in ${listed(targets, 'conjunction')}`

  switch (made.on) {
    case 'words':
      return undefined
    case 'path': {
      const verb = { read: 'read', write: 'change', any: 'read or change' }[made.access]
      const but = made.except ? `, apart from ${quoted(made.except)}` : ''
      return `Never ${verb} ${quoted(made.globs)}${but}.`
    }
    case 'command':
      return `Never run “${[made.program, ...(made.arguments ?? [])].join(' ')}”.`
    case 'tool':
      return `Never use the tool ${quoted(made.tools)}.`
    case 'size':
      return `Write at most ${made.most.toLocaleString('en')} ${made.unit} at a time${where}.`
    case 'text': {
      const what = made.words ? quoted(made.words) : `text that matches “${made.pattern ?? ''}”`
      if (made.must === 'include') return `Always include ${what}${where}.`
      const instead = made.replacement ? `; write “${made.replacement}” instead` : ''
      return `Never write ${what}${where}${instead}.`
    }
  }
}
