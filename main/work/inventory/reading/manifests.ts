import { parse, type ParseError } from 'jsonc-parser'
import { isObject } from '../../../base/json.ts'
import { excerpt, lineAt, textsIn } from '../../../base/text.ts'
import type { Manifest, ProjectFile } from '../facts.ts'
import { nameOf } from '../paths.ts'
import { withoutSecrets } from './secrets.ts'

type Reader = (text: string) => Manifest

const readers: [RegExp, Reader][] = [
  [/^package\.json$/, readPackage],
  [/^[tj]sconfig(\..+)?\.json$/, readCompilerSettings],
  [/^go\.mod$/, (text) => ({ name: /^module[ \t]+"?([^\s"]+)/m.exec(text)?.[1], scripts: [] })],
  [/^Cargo\.toml$/, readCargo],
  [/^pyproject\.toml$/, readPyproject],
  [/^(GNUm|M|m)akefile$/, (text) => targetsIn(text, 'make', /^(\w[\w./-]*) ?:(?!:?=)/gm)],
  [/^\.?[jJ]ustfile$/, (text) => targetsIn(text, 'just', /^@?([a-z][\w-]*)(?: [^:\n]*)?:(?!=)/gim)],
]

export function manifestReaderOf(path: string): Reader | undefined {
  const name = nameOf(path)
  return readers.find(([pattern]) => pattern.test(name))?.[1]
}

/** A file that makes its folder a package. A package.json without a name only steers imports. */
export function isPackageRoot({ path, omitted, manifest }: ProjectFile): boolean {
  const name = nameOf(path)
  if (name === 'package.json') return manifest?.name !== undefined
  return !omitted && /^(go\.mod|Cargo\.toml|pyproject\.toml|setup\.py)$/.test(name)
}

const fieldsOf = (value: unknown): Record<string, unknown> => (isObject(value) ? { ...value } : {})
const stringOf = (value: unknown) => (typeof value === 'string' ? value : undefined)
const patternsOf = (value: unknown): [string, string[]][] =>
  Object.entries(fieldsOf(value)).map(([pattern, paths]) => [pattern, textsIn(paths)])

const scriptOf = (name: string, command: string) => ({
  name: excerpt(name, 100),
  command: excerpt(withoutSecrets(command), 300),
})

function jsonIn(text: string) {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  return { fields: fieldsOf(value), faultLine: errors[0] && lineAt(text, errors[0].offset) }
}

function readPackage(text: string): Manifest {
  const { fields, faultLine } = jsonIn(text)
  const name = stringOf(fields.name)
  const programs = stringOf(fields.bin) ? { [name ?? 'bin']: fields.bin } : fieldsOf(fields.bin)
  const subpaths = patternsOf(fields.exports).filter(([pattern]) => pattern.startsWith('.'))
  const exported = subpaths.length > 0 ? [] : fields.exports

  return {
    name,
    faultLine,
    scripts: [fieldsOf(fields.scripts), programs]
      .flatMap((each) => Object.entries(each))
      .flatMap(([key, command]) => (typeof command === 'string' ? scriptOf(key, command) : [])),
    aliases: patternsOf(fields.imports),
    entries: [...subpaths, ['.', textsIn([exported, fields.main, fields.module])]],
  }
}

function readCompilerSettings(text: string): Manifest {
  const { fields, faultLine } = jsonIn(text)
  const { paths, baseUrl } = fieldsOf(fields.compilerOptions)
  return {
    faultLine,
    scripts: [],
    aliases: paths === undefined ? undefined : patternsOf(paths),
    baseUrl: stringOf(baseUrl),
    extended: textsIn(fields.extends),
  }
}

/** The one-line strings of a TOML file, which is all that is needed of it. */
function stringsInToml(text: string): { table: string; key: string; value: string }[] {
  let table = ''
  return text.split('\n').flatMap((written) => {
    const line = written.trim()
    table = /^\[\[? ?([\w.-]+) ?\]/.exec(line)?.[1] ?? table
    const [, key, value] = /^["']?([\w.-]+)["']?\s*=\s*["']([^"']+)["']/.exec(line) ?? []
    return key && value ? { table, key, value } : []
  })
}

function readCargo(text: string): Manifest {
  const names = stringsInToml(text).filter(({ key }) => key === 'name')
  const named = (wanted: string) =>
    names.flatMap(({ table, value }) => (table === wanted ? value : []))
  return {
    name: (named('lib')[0] ?? named('package')[0])?.replaceAll('-', '_'),
    scripts: named('bin').map((name) => scriptOf(name, `cargo run --bin ${name}`)),
  }
}

function readPyproject(text: string): Manifest {
  const declared = stringsInToml(text).filter(({ table }) => /[.-](scripts|tasks)$/.test(table))
  return { scripts: declared.map(({ key, value }) => scriptOf(key, value)) }
}

function targetsIn(text: string, program: string, pattern: RegExp): Manifest {
  const names = new Set(Array.from(text.matchAll(pattern), ([, name = '']) => name))
  return { scripts: [...names].map((name) => scriptOf(name, `${program} ${name}`)) }
}
