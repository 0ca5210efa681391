import { messageOf } from '../../../../base/failures.ts'
import { targetsOf } from '../../../../contract/index.ts'
import type { Entry } from '../../entries.ts'
import type { RuleEntry } from './breaches.ts'
import { covers, namesIn } from './path-globs.ts'
import { type PathRule, pathRuleOf } from './path-rules.ts'
import { spansOf, type Tokens, tokensOf } from './phrases.ts'
import { counters, type TextRule, textRuleOf } from './text-rules.ts'

export interface FileBreach {
  entry: Entry
  /** What the file does. It never quotes the file, since a rule may be there to find secrets. */
  what: string
  offset?: number
}

/** Rules, as far as files at rest can break them. */
export interface FileRules {
  readsText: boolean
  /** Only source code is asked for required text, and held to a size. */
  examine(text: string, isSource: boolean): FileBreach[]
  /** The rules that forbid reading this path of the folder. */
  barring(path: string): Entry[]
  /** `why` ends a sentence that begins with the rule. */
  unusable: { entry: Entry; why: string }[]
}

export async function compileFileRules(entries: Entry[], folder: string): Promise<FileRules> {
  const texts: TextRule[] = []
  const paths: PathRule[] = []
  const sizes: RuleEntry<'size'>[] = []
  const unusable: FileRules['unusable'] = []

  for (const entry of entries) {
    const { rule = { on: 'words' } } = entry
    const skip = (why: string) => unusable.push({ entry, why })
    try {
      if (rule.on === 'words') skip('needs a model to judge it.')
      else if (!targetsOf(rule).includes('tool')) skip('is not about files.')
      else if (rule.on === 'text') texts.push(await textRuleOf({ ...entry, rule }))
      else if (rule.on === 'size') sizes.push({ ...entry, rule })
      else if (rule.on === 'path' && rule.access !== 'write')
        paths.push(await pathRuleOf({ ...entry, rule }))
      else skip('is about actions, which files do not show.')
    } catch (error) {
      skip(`cannot be used: ${messageOf(error)}`)
    }
  }

  return {
    unusable,
    readsText: texts.length + sizes.length > 0,
    examine: (text, isSource) => [
      ...inText(texts, text, isSource),
      ...(isSource ? overSize(sizes, text) : []),
    ],
    barring(path) {
      if (paths.length === 0) return []
      const place = { whole: namesIn(`${folder}/${path}`), inner: namesIn(path) }
      const isIn = (globs: PathRule['globs']) => globs.some((glob) => covers(glob, place))
      return paths.flatMap(({ entry, globs, except }) =>
        isIn(globs) && !isIn(except) ? entry : [],
      )
    },
  }
}

function inText(rules: TextRule[], text: string, isSource: boolean): FileBreach[] {
  let tokens: Tokens | undefined

  function firstMatch({ entry, phrases, pattern }: TextRule): number | undefined {
    const { replacement } = entry.rule
    if (pattern) {
      for (const matcher = pattern.matcher(text); matcher.find();)
        if (matcher.group() !== replacement) return matcher.start()
      return undefined
    }
    const all = (tokens ??= tokensOf(text))
    const found = phrases.flatMap((phrase) => spansOf(phrase, all))
    const [first] = found
      .filter(({ start, end }) => text.slice(start, end) !== replacement)
      .sort((one, other) => one.start - other.start)
    return first?.start
  }

  return rules.flatMap((rule): FileBreach[] => {
    const [{ entry }, offset] = [rule, firstMatch(rule)]
    if (entry.rule.must === 'avoid')
      return offset === undefined ? [] : [{ entry, what: 'has text that is forbidden', offset }]
    return isSource && offset === undefined ? [{ entry, what: 'lacks text that is required' }] : []
  })
}

function overSize(entries: RuleEntry<'size'>[], text: string): FileBreach[] {
  return entries.flatMap((entry) => {
    const { most, unit } = entry.rule
    const count = counters[unit](text)
    return count > most ? { entry, what: `has ${count.toLocaleString('en')} ${unit}` } : []
  })
}
