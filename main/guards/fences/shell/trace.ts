import type { Disk } from './disk.ts'
import type { Doubt } from './findings.ts'
import { names } from './text.ts'

/** What a program does with the paths that it is given. `list` looks at names alone. */
export type Treatment = 'list' | 'read' | 'write' | 'unknown'

export interface TracedPath {
  /** A real location. */
  path: string
  treatment: Treatment
  /** Whether all that lies under it is treated alike. */
  isDeep: boolean
}

/** What the fence's reading showed of a line, for the rules that people make. */
export interface LineTrace {
  /** The words of each command that may run, wrappers and what they wrap alike. */
  commands: string[][]
  paths: TracedPath[]
  /** Whether it runs more commands, or uses more paths, than were seen. */
  hidesCommands: boolean
  hidesPaths: boolean
}

export interface Tracer {
  doubts: Set<Doubt>
  command(words: string[]): void
  path(path: string, treatment: Treatment | undefined, isDeep?: boolean): void
  finish(disk: Disk): LineTrace
}

export function startTrace(): Tracer {
  const commands = new Map<string, string[]>()
  const paths = new Map<string, TracedPath>()

  const tracer: Tracer = {
    doubts: new Set(),
    command: (words) => void commands.set(words.join('\0'), words),
    path(path, treatment, isDeep = false) {
      if (treatment) paths.set(`${treatment} ${isDeep} ${path}`, { path, treatment, isDeep })
    },
    finish(disk) {
      for (const path of disk.made()) tracer.path(path, 'write')
      for (const path of disk.disturbed()) tracer.path(path, 'write', true)
      const hidesCommands = tracer.doubts.has('unknown_command')
      return {
        commands: [...commands.values()],
        paths: [...paths.values()].filter(({ path }) => !path.startsWith('/pipes/')),
        hidesCommands,
        hidesPaths: hidesCommands || tracer.doubts.has('unknown_path'),
      }
    },
  }
  return tracer
}

const listers = new Set(names('ls find fd du tree stat test [ realpath readlink pwd'))
const changers = new Set(
  names('rm rmdir unlink chmod chown chgrp setfacl chattr touch tee mkdir truncate shred'),
)
/** Their models do not say which of the paths they write. */
const packers = new Set(names('gzip gunzip bzip2 bunzip2 xz unxz zstd zip unzip 7z 7za 7zz jar'))

/** For a program whose model knows what it does. What such a one writes, the disk is told. */
export function treatmentBy(program: string, args: string[]): Treatment {
  if (changers.has(program) || (program === 'find' && args.includes('-delete'))) return 'write'
  return listers.has(program) ? 'list' : packers.has(program) ? 'unknown' : 'read'
}
