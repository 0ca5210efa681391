import { sum } from '../../../base/sums.ts'
import { plural } from '../../../base/text.ts'
import type { ProjectFinding } from '../../../contract/index.ts'
import type { Module, ProjectFile, Survey } from '../facts.ts'
import { folderOf, foldersAbove } from '../paths.ts'
import { isCiPath, isSurelySecret } from '../reading/kinds.ts'
import { isPackageRoot } from '../reading/manifests.ts'

const most = { codeLines: 1000, lines: 3000, bytes: 2 * 2 ** 20, untestedLines: 200 }

const aside = /(^|\/)(examples?|samples?|demos?|templates?|docs?|bench|benchmarks?|benches)\//i

/** A project without code needs neither tests nor CI. */
export function hasCode({ files }: Survey): boolean {
  return files.some(
    ({ language, lines, omitted }) => language && (lines ?? omitted === 'too_large'),
  )
}

/** Only Rust keeps its tests in the file that they are about. */
function holdsTests({ isTest, lines, code, language }: Module): boolean {
  return isTest ? lines > 0 : language === 'Rust' && Boolean(code?.tests)
}

export function missingTests(survey: Survey): ProjectFinding[] {
  const { files, modules } = survey
  // Tests may be among the files that there was no room for.
  const isUnknown = files.some(({ omitted }) => omitted === 'over_limit')
  if (!hasCode(survey) || isUnknown) return []
  if (modules.some(holdsTests)) return untestedPackages(survey)

  return [{ rule: 'missing-tests', message: 'No tests were found in the project.', path: '.' }]
}

/** The packages of a monorepo that hold no test, and that no test's imports reach. */
function untestedPackages({ files, modules }: Survey): ProjectFinding[] {
  const roots = new Set(files.filter(isPackageRoot).map(({ path }) => folderOf(path)))
  roots.delete('')
  if (roots.size === 0) return []

  const byUnit = Map.groupBy(modules, ({ unit }) => unit)
  const reached = new Set(modules.filter(holdsTests))
  for (const { imports } of reached) {
    for (const { target = '' } of imports) {
      for (const module of byUnit.get(target) ?? []) reached.add(module)
      byUnit.delete(target)
    }
  }

  const packages = Map.groupBy(modules, ({ path }) =>
    foldersAbove(path).find((it) => roots.has(it)),
  )
  return [...packages].flatMap(([path, inside]) => {
    if (path === undefined || aside.test(`${path}/`) || inside.some((it) => reached.has(it)))
      return []
    const lines = sum(inside, (module) => module.lines)
    const message = `The package in ${path} has ${plural(lines, 'line')} and no tests, and no test imports it.`
    return lines > most.untestedLines ? { rule: 'missing-tests' as const, message, path } : []
  })
}

export function missingCi(survey: Survey): ProjectFinding[] {
  if (!hasCode(survey) || survey.files.some(({ path }) => isCiPath(path))) return []
  const message =
    'No CI (continuous integration) is set up in this folder, such as a workflow in .github/workflows.'
  return [{ rule: 'missing-ci', message, path: '.' }]
}

/** The largest first. */
export function oversizedFiles({ files }: Survey): ProjectFinding[] {
  return files
    .filter((file) => excessOf(file) !== undefined)
    .sort((one, other) => (other.codeLines ?? other.bytes) - (one.codeLines ?? one.bytes))
    .map((file) => ({
      rule: 'oversized-file',
      message: `${file.path} is too large: ${excessOf(file) ?? ''}.`,
      path: file.path,
    }))
}

function excessOf(file: ProjectFile): string | undefined {
  const { path, lines = 0, codeLines = 0, bytes, isTest, omitted } = file
  const over = (limit: number) => `over the limit of ${limit.toLocaleString('en')}`

  // Declarations are a list to look things up in, and are often written by a program.
  if (omitted === 'generated' || /\.(d\.[cm]?ts|pyi)$/.test(path)) return undefined
  if (omitted === 'too_large' || bytes > most.bytes) return `${(bytes / 2 ** 20).toFixed(1)} MB`
  if (!isTest && codeLines > most.codeLines)
    return `${plural(codeLines, 'line')} of code, ${over(most.codeLines)}`
  return lines > most.lines ? `${plural(lines, 'line')}, ${over(most.lines)}` : undefined
}

export function syntaxErrors({ files }: Survey): ProjectFinding[] {
  return files.flatMap(({ path, code, manifest }) => {
    const line = (code ?? manifest)?.faultLine
    // A template is not code until it is filled in.
    if (line === undefined || /(^|\/)templates?\/|\{\{/.test(path)) return []
    const message = `${path} could not be parsed at line ${line}, so its inventory may be incomplete.`
    return { rule: 'syntax-error' as const, message, path, line }
  })
}

export function exposedSecrets({ files }: Survey): ProjectFinding[] {
  return files
    .filter(({ omitted, bytes, isTest }) => omitted === 'secret' && bytes > 0 && !isTest)
    .filter(({ path }) => isSurelySecret(path) && !aside.test(path))
    .map(({ path }) => ({
      rule: 'exposed-secret',
      message: `${path} is named like a file of secrets, and git does not ignore it. It was not opened.`,
      path,
    }))
}
