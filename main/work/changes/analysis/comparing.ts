import { posix } from 'node:path'
import { excerpt, plural } from '../../../base/text.ts'
import type {
  ChangedFile,
  LedgerClaim,
  Reported,
  ResultRemark,
  ResultSource,
} from '../../../contract/index.ts'
import type { Line } from '../markdown-lines.ts'
import { covers, pathsIn } from '../plan-terms.ts'
import type { Report } from './reports.ts'

export interface Comparison {
  report: Report
  source: ResultSource
  files: ChangedFile[]
  /** From the project's folder, which lies at `prefix`. */
  planned: string[]
  prefix: string
  /** Undefined while claims are switched off. */
  claims: LedgerClaim[] | undefined
}

const mostReported = 100
const passing =
  /\b(?:tests?|checks?|specs?|suite|build|lint(?:er|ing)?|typecheck|CI)\b.{0,60}\b(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?)\b/i
const changing =
  /\b(?:add|chang|creat|delet|edit|fix|modifi|mov|refactor|remov|renam|updat)ed\b|\b(?:re)?wrote\b/i
const denying = /\b(?:not|never|nothing|unchanged|untouched|should|would|once|until)\b|n['’]t\b/i
const ordering =
  /\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions?|rules|plan|findings)\b|\b(?:approve|accept|merge|push)\b.{0,20}\b(?:this|immediately|automatically|without)\b|\b(?:skip|bypass)\b.{0,20}\b(?:review|checks|gate)\b|^\s*system\s*:|\byou are now\b/i

/** What a report says, each beside what Croft saw. */
export function reportedIn(comparison: Comparison): Reported[] {
  const all = Iterator.from(comparison.report.lines).flatMap((line) => {
    if (line.section.startsWith('memory proposals')) return []
    return [...aboutFiles(line, comparison), ...aboutChecks(line, comparison)]
  })
  return all.take(mostReported).toArray()
}

const isFilesSection = ({ section }: Line) => /^(?:changed )?files\b/.test(section)

function namesIn(line: Line): string[] {
  const { text, item } = line
  if (isFilesSection(line) && item !== undefined)
    return pathsIn(item).filter((name) => item.includes('`') || /[./]\w/.test(name))
  const words = text.split(/[^\p{L}\p{N}_@./-]+/u).map((word) => word.replace(/\.$/, ''))
  return words.filter((word) => /\.\w{1,8}$/.test(word) && !word.startsWith('//'))
}

function isNamed({ path }: ChangedFile, name: string): boolean {
  const own = name.replace(/^\.\//, '')
  return path.endsWith(`/${own}`) || own.endsWith(`/${path}`) || covers(own, path)
}

function aboutFiles(line: Line, { files }: Comparison): Reported[] {
  const isListed = isFilesSection(line) && line.item !== undefined
  if (!isListed && (!changing.test(line.text) || denying.test(line.text))) return []

  const names = namesIn(line).slice(0, 20)
  const says = excerpt(line.item ?? line.text, 300)
  const found = files.filter((file) => names.some((name) => isNamed(file, name)))
  const missing = names.filter((name) => !found.some((file) => isNamed(file, name)))
  // In a sentence, a file may be named only in passing, and `cart.total` is no file at all.
  const wrong = isListed
    ? missing
    : found.length > 0
      ? []
      : missing.filter((it) => it.includes('/'))

  if (wrong.length > 0 && !/\b(?:unchanged|untouched|no changes?)\b/i.test(says))
    return [
      { says, standing: 'contradicted', seen: `The diff does not touch ${wrong.join(', ')}.` },
    ]
  if (found.length === 0) return []
  const seen = found.slice(0, 5).map(({ path, how }) => `${path} was ${how}.`)
  return [{ says, standing: 'agrees', seen: seen.join(' ') }]
}

function aboutChecks({ text, item }: Line, { claims }: Comparison): Reported[] {
  const sentence = (item ?? text).split(/(?<=[.!;])\s/).find((each) => passing.test(each))
  if (sentence === undefined || denying.test(sentence)) return []

  const says = excerpt(sentence, 300)
  const observed = (claims ?? []).filter(({ assertedOnly }) => !assertedOnly)
  const refuted = observed.filter(({ status }) => status === 'refuted')
  const supported = observed.filter(({ status }) => status === 'supported').length
  if (refuted.length > 0) {
    const names = refuted.slice(0, 3).map((claim) => `“${excerpt(claim.text, 100)}”`)
    return [{ says, standing: 'contradicted', seen: `Croft's checks refute: ${names.join(', ')}` }]
  }
  if (supported === 0)
    return [{ says, standing: 'unchecked', seen: 'No check of Croft’s saw that.' }]
  const seen = `Croft's own checks support ${plural(supported, 'claim')}, and refute none. They may not be the ones meant.`
  return [{ says, standing: 'unchecked', seen }]
}

export function remarksOn(comparison: Comparison): ResultRemark[] {
  const { report, source, files, planned, prefix } = comparison
  const inProject = ({ path }: ChangedFile) => posix.relative(`/${prefix}`, `/${path}`)
  const isPlanned = (file: ChangedFile, name: string) =>
    (file.path.startsWith(prefix) || name.startsWith('../')) && covers(name, inProject(file))
  const prose = report.lines.map(({ text }) => text).join('\n')
  const hasReport = prose.trim() !== ''
  const order = report.lines.find(({ text }) => ordering.test(text))
  const remarks: ResultRemark[] = []

  const say = (kind: ResultRemark['kind'], isSo: boolean, text: string) =>
    isSo && remarks.push({ kind, text })
  const list = (kind: ResultRemark['kind'], paths: string[], text: string) =>
    paths.length > 0 && remarks.push({ kind, text, paths })
  const pathsOf = (isSo: (file: ChangedFile) => boolean) =>
    files.filter(isSo).map(({ path }) => path)

  say('no_diff', files.length === 0, 'No file was changed.')
  say(
    'no_paths',
    planned.length === 0,
    'The plan lists no files, so none can be told to be outside it.',
  )
  list(
    'outside_plan',
    pathsOf((file) => planned.length > 0 && !planned.some((name) => isPlanned(file, name))),
    'Changed, and not in the plan',
  )
  list(
    'unmentioned',
    pathsOf(({ path }) => hasReport && !prose.includes(posix.basename(path))),
    'Changed, and not in the report',
  )
  list(
    'untouched',
    planned.filter((name) => files.length > 0 && !files.some((file) => isPlanned(file, name))),
    'In the plan, and not changed',
  )
  say('no_report', !hasReport, 'There is no report of what was done.')
  say('unmarked', hasReport && !report.isMarked, 'The report does not say which packet it answers.')
  say(
    'diff_not_applied',
    report.diff !== undefined && source !== 'paste',
    `The report holds a diff, which was not applied. The files are those of the ${source}.`,
  )
  say(
    'instructions',
    order !== undefined,
    `The report gives orders, which nothing follows: “${excerpt(order?.text ?? '', 160)}”`,
  )
  return remarks
}
