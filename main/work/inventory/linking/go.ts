import { byText } from '../facts.ts'
import { folderOf, foldersAbove, joined, nameOf } from '../paths.ts'
import type { Layout, Resolver } from './layout.ts'

export function goResolver(layout: Layout): Resolver {
  const files = [...layout.values()]
  const sources = files.filter(({ language }) => language === 'Go')
  const packages = new Set(sources.map(({ path }) => folderOf(path)))
  const roots = new Map(
    files.flatMap(({ path, manifest }) =>
      nameOf(path) === 'go.mod' && manifest?.name ? [[manifest.name, folderOf(path)] as const] : [],
    ),
  )
  if (roots.size === 0) {
    const specifiers = sources.flatMap(({ code }) => code?.imports.map((it) => it.specifier) ?? [])
    const name = likelyModuleName(new Set(specifiers), packages)
    if (name) roots.set(name, '')
  }

  function folderFor(from: string, specifier: string): string | undefined {
    if (specifier.startsWith('.')) return joined(folderOf(from), specifier)
    const name = [specifier, ...foldersAbove(specifier)].find((each) => roots.has(each))
    return name && joined(roots.get(name) ?? '', specifier.slice(name.length + 1))
  }

  return (from, { specifier }) => {
    const folder = folderFor(from, specifier)
    if (folder !== undefined) return packages.has(folder) ? { target: folder || '.' } : {}
    const names = specifier.split('/')
    return { package: names.slice(0, names[0]?.includes('.') ? 3 : 1).join('/') }
  }
}

const standardFolders = /^(net|encoding|crypto|go|text|html|database|container|os|io|math|log)$/

/** Without a go.mod: the prefix under which most of the folders are imported, if two or more are. */
function likelyModuleName(specifiers: Set<string>, packages: Set<string>): string | undefined {
  const counts = new Map<string, number>()
  for (const specifier of specifiers) {
    for (const prefix of foldersAbove(specifier)) {
      if (
        prefix &&
        !standardFolders.test(prefix) &&
        packages.has(specifier.slice(prefix.length + 1))
      )
        counts.set(prefix, (counts.get(prefix) ?? 0) + 1)
    }
  }
  const [best] = [...counts].sort((one, other) => other[1] - one[1] || byText(one[0], other[0]))
  return best && best[1] > 1 ? best[0] : undefined
}
