import type { Caller, Handlers } from '../../base/caller.ts'
import type { Project, Version } from '../../contract/index.ts'

/** A project's files at one moment. */
export interface Tree {
  /** A hash of the files that git does not ignore. */
  version: Version
  /** Also differs where a file was changed and changed back. */
  stamp: string
  /** The file that was changed last, if there is any. */
  lastChanged: string | undefined
}

export interface Projects {
  handlers: Handlers<`projects.${'add' | 'list' | 'remove'}`>
  /** Adding a folder again gives the same project. */
  add(caller: Caller, path: string, name?: string): Promise<Project>
  /** Throws `not_found` for what the caller may not see. An agent sees those that it can reach. */
  find(caller: Caller, name: string): Project
  visibleTo(caller: Caller): Project[]
  /** Projects as they lie in the worktrees of open changes: the same names, at other paths. */
  worktreesOf(caller: Caller): Project[]
  /** A git that no agent can have put there. */
  gitProgram(project: Project): string
  /** The innermost of the caller's projects, or of their worktrees, that holds a path. */
  holding(caller: Caller, path: string): Promise<Project | undefined>
  /** Throws where the folder is gone or cannot be read. */
  treeOf(project: Project): Promise<Tree>
  /** The paths that git does not ignore, in order, with one character for each byte. */
  filesOf(project: Project): Promise<string[]>
  close(): Promise<void>
}
