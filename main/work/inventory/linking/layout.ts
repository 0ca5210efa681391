import type { ModuleImport } from '../../../contract/index.ts'
import type { ProjectFile, WrittenImport } from '../facts.ts'

/** A project's files by their paths. Imports are followed here, and never on the disk. */
export type Layout = Map<string, ProjectFile>

export type Destination = Pick<ModuleImport, 'target' | 'package'>

export type Resolver = (from: string, written: WrittenImport) => Destination
