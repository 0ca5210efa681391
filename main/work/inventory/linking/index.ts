import type { ModuleImport } from '../../../contract/index.ts'
import type { Code, Module, ProjectFile } from '../facts.ts'
import { folderOf } from '../paths.ts'
import { cSharpResolver } from './c-sharp.ts'
import { goResolver } from './go.ts'
import type { Layout, Resolver } from './layout.ts'
import { pythonResolver } from './python.ts'
import { rustResolver } from './rust.ts'
import { scriptResolver } from './script.ts'

const makers: Record<string, (layout: Layout) => Resolver> = {
  TypeScript: scriptResolver,
  JavaScript: scriptResolver,
  Python: pythonResolver,
  Go: goResolver,
  Rust: rustResolver,
  'C#': cSharpResolver,
}

/** Gives a project's modules with their imports followed. It remembers what an edit cannot have changed. */
export function createLinker(): (files: ProjectFile[]) => Module[] {
  let last = { shape: '', followed: new WeakMap<Code, ModuleImport[]>() }

  return (files) => {
    const shape = shapeOf(files)
    if (shape !== last.shape) last = { shape, followed: new WeakMap() }
    const layout = new Map(files.map((file) => [file.path, file]))
    const resolvers = new Map<string, Resolver | undefined>()

    function importsOf(path: string, language: string, code: Code): ModuleImport[] {
      const known = last.followed.get(code)
      if (known) return known

      if (!resolvers.has(language)) resolvers.set(language, makers[language]?.(layout))
      const all = code.imports.map((written) => {
        const { specifier, line, when } = written
        return { specifier, line, when, ...resolvers.get(language)?.(path, written) }
      })
      const imports = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()]
      last.followed.set(code, imports)
      return imports
    }

    return files.flatMap((file) => {
      const { path, language, lines, code } = file
      if (language === undefined || lines === undefined) return []
      const imports = code ? importsOf(path, language, code) : []
      const isTest = file.isTest || (language === 'C#' && Boolean(code?.tests))
      return { ...file, language, lines, isTest, unit: unitOf(file), imports }
    })
  }
}

/** All that decides where an import leads. */
function shapeOf(files: ProjectFile[]): string {
  const parts = files.map(({ path, manifest, code, language }) => {
    if (manifest) return path + JSON.stringify(manifest)
    if (language === 'Go') return [path, code?.imports.map((it) => it.specifier)].join()
    if (language === 'C#')
      return [path, code?.namespaces, code?.exports.map((it) => it.name)].join()
    return path
  })
  return parts.join('\0')
}

function unitOf({ path, language, code }: ProjectFile): string {
  if (language === 'Go') return folderOf(path) || '.'
  // Where a file has several namespaces, nothing says which of them its usings serve.
  return code?.namespaces?.length === 1 ? (code.namespaces[0] ?? path) : path
}
