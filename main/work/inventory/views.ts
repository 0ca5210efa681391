import { pageOf, readCursor } from '../../base/pages.ts'
import { sum } from '../../base/sums.ts'
import { excerpt } from '../../base/text.ts'
import {
  CroftError,
  type ModuleRow,
  type Omission,
  type OmissionReason,
  omissionReasons,
  type Output,
  type Parsed,
  type ProjectInventory,
  type ProjectScript,
} from '../../contract/index.ts'
import { byText, type Module, type ProjectFile, type Survey } from './facts.ts'
import { isParsed } from './languages/index.ts'
import { joined, nameOf } from './paths.ts'
import { createExclusions, guidanceKindOf, isCiPath } from './reading/kinds.ts'

const most = { listed: 200, omittedPaths: 20 }

const linesOf = (modules: Module[]) => sum(modules, ({ lines }) => lines)
const sizeOf = (modules: Module[]) => ({ modules: modules.length, lines: linesOf(modules) })

function largestFirst<Item>(items: Item[], size: (item: Item) => number): Item[] {
  return items.sort((one, other) => size(other) - size(one)).slice(0, most.listed)
}

export function inventoryOf({ files, modules }: Survey): ProjectInventory {
  const kept = files.filter(({ omitted }) => !omitted)
  const pathsThat = (test: (path: string) => unknown) =>
    kept.flatMap(({ path }) => (test(path) ? path : [])).slice(0, most.listed)

  const languages = [...Map.groupBy(modules, ({ language }) => language)].map(([name, all]) => ({
    name,
    isParsed: isParsed(name),
    ...sizeOf(all),
    testFiles: all.filter(({ isTest }) => isTest).length,
  }))
  const folders = Map.groupBy(modules, ({ path }) =>
    path.split('/').slice(0, -1).slice(0, 2).join('/'),
  )
  const imported = modules.flatMap(({ imports }) => [
    ...new Set(imports.flatMap((each) => each.package ?? [])),
  ])
  const packages = Map.groupBy(imported.sort(), (name) => name)

  return {
    files: files.length,
    languages: largestFirst(languages, ({ lines }) => lines),
    folders: largestFirst(
      [...folders].map(([path, all]) => ({ path: path || '.', ...sizeOf(all) })),
      ({ lines }) => lines,
    ),
    packages: largestFirst(
      [...packages].map(([name, { length }]) => ({ name, importers: length })),
      ({ importers }) => importers,
    ),
    scripts: largestFirst(kept.flatMap(scriptsOf), ({ path }) => -path.split('/').length),
    ci: pathsThat(isCiPath),
    guidance: pathsThat(guidanceKindOf),
    leftOut: omissionsIn(files),
  }
}

function scriptsOf({ path, manifest, code, language, isTest }: ProjectFile): ProjectScript[] {
  if (manifest) return manifest.scripts.map((script) => ({ ...script, path }))
  const isScript =
    language === 'Shell' || /\.(ps1|bat|cmd)$|^(scripts?|bin)\/[^/]+(?<!\.md|\.json)$/.test(path)
  return !isTest && (isScript || code?.isProgram) ? [{ name: nameOf(path), path }] : []
}

function omissionsIn(files: ProjectFile[]): Omission[] {
  const exclusionOf = createExclusions(files.map(({ path }) => path))
  const byReason = Map.groupBy(files, ({ omitted }) => omitted)

  return (Object.keys(omissionReasons) as OmissionReason[]).flatMap((reason) => {
    const left = byReason.get(reason)
    if (!left) return []
    const paths = new Set(left.map(({ path }) => exclusionOf(path)?.path ?? path))
    return { reason, files: left.length, paths: [...paths].slice(0, most.omittedPaths) }
  })
}

function rowOf({ path, language, lines, isTest, code, imports }: Module): ModuleRow {
  // Elsewhere a function that is named like a test is none.
  const tests = isTest || language === 'Rust' ? (code?.tests ?? 0) : 0
  const counts = code ? { exports: code.exports.length, imports: imports.length, tests } : null
  return { path, language, lines, isTest, counts }
}

export type ModuleQuery = Omit<Parsed<'projects.modules'>, 'id'>

export function modulesOf({ modules }: Survey, asked: ModuleQuery): Output<'projects.modules'> {
  const { query, onlyTests, limit, cursor } = asked
  const sought = query.trim().toLowerCase()
  const has = (text: string) => text.toLowerCase().includes(sought)
  const found = modules
    .filter(({ path, code }) => has(path) || code?.exports.some(({ name }) => has(name)))
    .map(rowOf)
    .filter(({ isTest, counts }) => !onlyTests || isTest || counts?.tests)
    .sort((one, other) => byText(one.path, other.path))

  const after = readCursor(cursor) ?? ''
  const later = found.filter(({ path }) => path > after)
  const { rows, next } = pageOf(later, limit, ({ path }) => path)
  return { modules: rows, total: found.length, next }
}

export function moduleOf({ files, modules }: Survey, given: string): Output<'projects.module'> {
  const wanted = joined('', given)
  const module = modules.find(({ path }) => path === wanted)
  if (!module) {
    const omitted = files.find(({ path }) => path === wanted)?.omitted
    throw new CroftError('not_found', `The project has no module "${excerpt(given, 200)}".`, {
      remedy: omitted
        ? `It was left out. ${omissionReasons[omitted]}.`
        : 'See croft projects modules.',
    })
  }

  const importers = modules.filter(({ imports }) => imports.some((it) => it.target === module.unit))
  return {
    ...rowOf(module),
    exports: module.code?.exports ?? [],
    imports: module.imports,
    importedBy: importers.map(({ path }) => path).filter((path) => path !== wanted),
  }
}
