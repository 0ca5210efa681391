import type {
  ExportedSymbol,
  ModuleImport,
  OmissionReason,
  ProjectScript,
} from '../../contract/index.ts'

export interface WrittenImport extends Pick<ModuleImport, 'specifier' | 'line' | 'when'> {
  /** In Python's `from a import b`, the `b`, which may be a module itself. */
  member?: string
}

/** What one source file says, with no look at any other. */
export interface Code {
  exports: ExportedSymbol[]
  imports: WrittenImport[]
  /** How many tests it declares. */
  tests: number
  /** Those that a C# file declares. */
  namespaces?: string[]
  /** It has an entry point, such as Go's `func main`. */
  isProgram?: boolean
  /** Where the parser first stumbled. */
  faultLine?: number
}

/** What a package.json, a go.mod or the like declares. */
export interface Manifest {
  name?: string
  scripts: Omit<ProjectScript, 'path'>[]
  /** Patterns with at most one star, and the paths that each may stand for. */
  aliases?: [pattern: string, paths: string[]][]
  /** A package's own subpaths, in the same form. */
  entries?: [pattern: string, paths: string[]][]
  baseUrl?: string
  extended?: string[]
  faultLine?: number
}

export interface Facts {
  lines?: number
  /** Those that are not blank, and do not begin as a comment does. */
  codeLines?: number
  code?: Code
  manifest?: Manifest
  omitted?: OmissionReason
}

/** One file's facts, and how to tell that they still hold. */
export interface Reading {
  /** Empty where the file was too fresh for its times to be trusted. */
  stamp: string
  hash: string
  facts: Facts
}

export interface ProjectFile extends Facts {
  path: string
  bytes: number
  /** As a reading's. */
  stamp: string
  language?: string
  isTest: boolean
}

export interface Module extends ProjectFile {
  language: string
  lines: number
  /** What an import of it names: its path, its folder in Go, its namespace in C#. */
  unit: string
  imports: ModuleImport[]
}

/** A project as it was read. Every list is in the order of the paths. */
export interface Survey {
  folder: string
  files: ProjectFile[]
  modules: Module[]
}

export const inventoryLimits = {
  readFiles: 50_000,
  readBytes: 512 * 2 ** 20,
  fileBytes: 2 ** 20,
  seconds: 120,
}

/** By code units, so that no locale changes an order. */
export function byText(one: string, other: string): number {
  return one < other ? -1 : Number(one > other)
}
