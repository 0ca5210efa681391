import { excerpt, lineAt, plural } from '../../../base/text.ts'
import type { Diagnosis, ProjectFinding } from '../../../contract/index.ts'
import type { Entry, FileBreach, FileRules } from '../../../guards/integrity/index.ts'
import type { Deadline } from '../deadline.ts'
import { inventoryLimits, type ProjectFile, type Survey } from '../facts.ts'
import { isUnreadable, readStart, textOf } from '../reading/files.ts'
import { guidanceKindOf } from '../reading/kinds.ts'

/** What some rules found in each file, for as long as neither changes. */
export interface Verdicts {
  rules: string
  byFile: Map<string, { stamp: string; findings: ProjectFinding[] }>
}

interface Inquiry {
  survey: Survey
  entries: Entry[]
  verdicts: Verdicts
  deadline: Deadline
}

export async function brokenInvariants(inquiry: Inquiry): Promise<Omit<Diagnosis, 'unlisted'>> {
  const { survey, entries } = inquiry
  if (entries.length === 0) return { findings: [], notChecked: [] }

  // Most projects have no rules, and need not load the gate.
  const { compileFileRules } = await import('../../../guards/integrity/index.ts')
  const rules = await compileFileRules(entries, survey.folder)
  const { findings, unread } = rules.readsText
    ? inTexts(inquiry, rules)
    : { findings: [], unread: 0 }

  return {
    findings: [...inImports(survey, rules), ...findings],
    notChecked: [
      ...rules.unusable.map(({ entry, why }) => `The rule “${excerpt(entry.text, 120)}” ${why}`),
      ...(unread > 0 ? [`${plural(unread, 'file')} could not be held against the rules.`] : []),
    ],
  }
}

function findingOf(entry: Entry, what: string, path: string, line?: number): ProjectFinding {
  const place = line === undefined ? path : `${path}:${line}`
  const message = `${place} breaks the rule “${excerpt(entry.text, 120)}”: it ${what}.`
  return { rule: 'broken-invariant', message, path, line }
}

function inImports({ modules }: Survey, rules: FileRules): ProjectFinding[] {
  // A namespace is no path.
  const importers = modules.filter(({ language }) => language !== 'C#')

  return importers.flatMap(({ path, imports }) =>
    imports.flatMap(({ target, line }) =>
      (target === undefined ? [] : rules.barring(target))
        .filter((entry) => !rules.barring(path).includes(entry))
        .map((entry) => findingOf(entry, `imports ${target ?? ''}`, path, line)),
    ),
  )
}

function inTexts({ survey, entries, verdicts, deadline }: Inquiry, rules: FileRules) {
  const key = JSON.stringify(entries.map(({ id, revision }) => [id, revision]))
  if (verdicts.rules !== key) verdicts.byFile.clear()
  verdicts.rules = key

  function judge({ path, bytes, language }: ProjectFile): ProjectFinding[] {
    deadline()
    const text = textOf(readStart(survey.folder, path, bytes))
    if (text === undefined) return []
    const found = ({ entry, what, offset }: FileBreach) =>
      findingOf(entry, what, path, offset === undefined ? undefined : lineAt(text, offset))
    return rules.examine(text, language !== undefined).map(found)
  }

  // The document that lays a rule down has to name what it forbids.
  const files = survey.files.filter(({ omitted, path }) => !omitted && !guidanceKindOf(path))
  const room = { files: inventoryLimits.readFiles, bytes: inventoryLimits.readBytes }
  let unread = 0

  const findings = files.flatMap((file) => {
    const { path, stamp, bytes } = file
    const fits =
      bytes <= inventoryLimits.fileBytes && --room.files >= 0 && (room.bytes -= bytes) >= 0
    try {
      const known = verdicts.byFile.get(path)
      if (fits && stamp && known?.stamp === stamp) return known.findings
      if (fits) {
        const fresh = judge(file)
        verdicts.byFile.set(path, { stamp, findings: fresh })
        return fresh
      }
    } catch (error) {
      if (!isUnreadable(error)) throw error
    }
    unread++
    return []
  })
  return { findings, unread }
}
