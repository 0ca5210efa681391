import { folderOf, foldersAbove, joined, nameOf } from '../paths.ts'
import type { Layout, Resolver } from './layout.ts'

/** The folder that holds, or would hold, the modules that a file declares. */
export function rustScopeOf(path: string): string {
  return /^(mod|lib|main)\.rs$/.test(nameOf(path)) ? folderOf(path) : path.replace(/\.rs$/, '')
}

export function rustResolver(layout: Layout): Resolver {
  const firstOf = (paths: string[]) => paths.find((path) => layout.has(path))
  const rootIn = (folder: string) => firstOf(['lib.rs', 'main.rs'].map((it) => joined(folder, it)))
  const moduleAt = (scope: string) => firstOf([`${scope}.rs`, joined(scope, 'mod.rs')])
  const crates = new Map(
    [...layout.values()].flatMap(({ path, manifest }) =>
      nameOf(path) === 'Cargo.toml' && manifest?.name
        ? [[manifest.name, joined(folderOf(path), 'src')] as const]
        : [],
    ),
  )

  /** Each file in such a folder is a crate of its own. */
  function isLoneCrate(path: string): boolean {
    const folder = folderOf(path)
    if (/(^|\/)src\/bin$/.test(folder)) return true
    const isBeside = layout.has(joined(folderOf(folder), 'Cargo.toml'))
    return isBeside && /^(tests|examples|benches)$/.test(nameOf(folder))
  }

  /** The deepest module on a path. The rest of the path names what is inside it. */
  function descend(start: string, names: string[]): string | undefined {
    let [scope, found] = [start, moduleAt(start) ?? rootIn(start)]
    for (const name of names) {
      scope = name === 'super' ? folderOf(scope) : joined(scope, name)
      const inner = moduleAt(scope) ?? (name === 'super' ? rootIn(scope) : undefined)
      if (!inner && /^[^a-z]/.test(name)) break
      found = inner ?? found
    }
    return found
  }

  return (from, { specifier }) => {
    const names = specifier.split('::').filter(Boolean)
    const [first = '', ...rest] = names
    const isLone = isLoneCrate(from)
    const own = isLone ? folderOf(from) : rustScopeOf(from)
    const within = (scope: string | undefined, path: string[]) => ({
      target: scope === undefined ? undefined : descend(scope, path),
    })

    if (first === 'crate') return within(isLone ? own : foldersAbove(from).find(rootIn), rest)
    if (first === 'self') return within(own, rest)
    if (first === 'super' || moduleAt(joined(own, first))) return within(own, names)
    if (crates.has(first)) return within(crates.get(first), rest)
    // `use Colour::*` opens a type that is already in scope.
    return /^[a-z]/.test(first) ? { package: first } : {}
  }
}
