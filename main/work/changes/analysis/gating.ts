import { resolve } from 'node:path'
import { addedLines } from '../../../base/text-diff.ts'
import {
  changeLimits,
  type CheckNotRun,
  type Finding,
  type ResultAnalysis,
} from '../../../contract/index.ts'
import type { Effect } from '../../../guards/pipeline/index.ts'
import type { FileDiff } from '../git/record.ts'
import type { Parts } from '../parts.ts'
import type { StoredChange } from '../shelf.ts'
import type { Report } from './reports.ts'

const cutShort: CheckNotRun = {
  validator: 'invariant',
  means: 'deterministic',
  why: 'undecided',
  reason: `Only the first ${changeLimits.gatedCharacters.toLocaleString('en')} characters were put to the gate.`,
}

/** The diff is judged as the agent's writing in the project itself, and the report as its decision. */
export async function gateOn(
  { gate }: Parts,
  change: StoredChange,
  result: { files: FileDiff[]; report: Report; prefix: string },
  signal: AbortSignal,
): Promise<ResultAnalysis['gate']> {
  const { files, report, prefix } = result
  const root = resolve(change.project.path, prefix.replace(/[^/]+/g, '..'))
  const effects = files.map(({ path }): Effect => {
    return { kind: 'file', access: 'write', path: resolve(root, path) }
  })
  const added = files.map(({ path, hunks }) => ({ path, text: addedLines(hunks).join('\n') }))
  const code = added.map(({ text }) => text).join('\n\n')
  const prose = report.lines
    .flatMap(({ text, section }) => (section.startsWith('memory proposals') ? [] : text))
    .join('\n')

  const about = (summary: string, text: string) => {
    const caller = change.agent
    return { caller, via: 'change', summary, text: text.slice(0, changeLimits.gatedCharacters) }
  }
  const tool = { name: 'changes.submit', input: {}, effects }
  const ofDiff = await gate.rule({ ...about("A result's diff", code), kind: 'tool', tool }, signal)
  const ofReport = prose.trim()
    ? await gate.rule({ ...about("A result's report", prose), kind: 'decision' }, signal)
    : undefined

  function inDiff(finding: Finding): Finding {
    const { quote, reason } = finding
    const file = quote === undefined ? undefined : added.find(({ text }) => text.includes(quote))
    return file ? { ...finding, reason: `In ${file.path}: ${reason}` } : finding
  }
  const inReport = (finding: Finding) => ({
    ...finding,
    reason: `In the report: ${finding.reason}`,
  })
  const isCut = Math.max(code.length, prose.length) > changeLimits.gatedCharacters
  const notRun = [...ofDiff.notRun, ...(ofReport?.notRun ?? []), ...(isCut ? [cutShort] : [])]
  return {
    findings: [...ofDiff.findings.map(inDiff), ...(ofReport?.findings.map(inReport) ?? [])],
    doubts: [...ofDiff.doubts.map(inDiff), ...(ofReport?.doubts.map(inReport) ?? [])],
    notRun: [...new Map(notRun.map((each) => [each.reason, each])).values()],
  }
}
