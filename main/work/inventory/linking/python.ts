import { folderOf, foldersAbove, joined, nameOf } from '../paths.ts'
import type { Layout, Resolver } from './layout.ts'

/** The standard modules whose names projects most often give to files of their own. */
const standard = new Set(
  `abc array ast asyncio base64 calendar code collections copy csv datetime decimal email enum
   functools glob hashlib html http inspect io json locale logging math numbers operator os pathlib
   pickle platform queue random re secrets select signal socket ssl statistics string subprocess sys
   threading time token types typing unittest uuid warnings xml`.split(/\s+/),
)

export function pythonResolver(layout: Layout): Resolver {
  const isPackage = (folder: string) => layout.has(joined(folder, '__init__.py'))
  const projects = [...layout.keys()]
    .filter((path) => /^(pyproject\.toml|setup\.py)$/.test(nameOf(path)))
    .map(folderOf)
  const shared = [...new Set(['', ...projects])].flatMap((root) => [root, joined(root, 'src')])

  function fileAt(root: string, names: string[]): string | undefined {
    const stem = joined(root, names.join('/'))
    const files = names.length > 0 ? [`${stem}.py`, `${stem}.pyi`] : []
    return [joined(stem, '__init__.py'), ...files].find((path) => layout.has(path))
  }

  /** Inside a package, a plain name never means the file next door. */
  function rootsFor(from: string, first: string): string[] {
    if (standard.has(first)) return []
    const own = foldersAbove(from).filter((folder) => !isPackage(folder))
    return [...own, ...shared]
  }

  return (from, { specifier, member }) => {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0
    const names = specifier.slice(dots).split('.').filter(Boolean)
    const [first = ''] = names
    const roots = dots > 0 ? foldersAbove(from).slice(dots - 1, dots) : rootsFor(from, first)

    for (const root of roots) {
      const target = (member && fileAt(root, [...names, member])) ?? fileAt(root, names)
      // A file that is named after the library that it wraps does not import itself.
      if (target && (dots > 0 || target !== from)) return { target }
    }
    return dots > 0 ? {} : { package: first }
  }
}
