import { isBuiltin } from 'node:module'
import type { Manifest } from '../facts.ts'
import { folderOf, foldersAbove, joined, nameOf } from '../paths.ts'
import type { Layout, Resolver } from './layout.ts'

const typed = ['.ts', '.tsx', '.mts', '.cts']
const plain = ['.js', '.jsx', '.mjs', '.cjs']
const longestInheritance = 10

interface Aliases {
  /** Where the patterns' paths count from. */
  folder: string
  patterns: NonNullable<Manifest['aliases']>
}

export function scriptResolver(layout: Layout): Resolver {
  const manifestAt = (folder: string, name: string) => layout.get(joined(folder, name))?.manifest
  const packages = new Map<string, string>()
  for (const { path, manifest } of layout.values())
    if (nameOf(path) === 'package.json' && manifest?.name)
      packages.set(manifest.name, folderOf(path))

  /** TypeScript writes `./a.js` for `a.ts`. */
  function fileFor(stem: string, isTyped: boolean, isFolder = false): string | undefined {
    const endings = [...(isTyped ? [...typed, ...plain] : [...plain, ...typed]), '.json', '.d.ts']
    const sources = /\.[cm]?jsx?$/.test(stem)
      ? ['ts$2', 'tsx'].map((ending) => stem.replace(/\.([cm]?)js(x?)$/, `.$1${ending}`))
      : []
    const named = isTyped ? [...sources, stem] : [stem, ...sources]
    const has = (path: string) => layout.has(path)
    const ending = (start: string) => endings.map((each) => start + each).find(has)
    return (
      (isFolder ? undefined : (named.find(has) ?? ending(stem))) ?? ending(joined(stem, 'index'))
    )
  }

  /** The settings that a tsconfig gives or inherits, the nearest first. */
  function chainOf(path: string): { folder: string; manifest: Manifest }[] {
    const paths = [path]
    const chain = []
    for (const each of paths) {
      const manifest = (layout.get(each) ?? layout.get(`${each}.json`))?.manifest
      if (!manifest || chain.length === longestInheritance) continue
      const folder = folderOf(each)
      chain.push({ folder, manifest })
      for (const parent of (manifest.extended ?? []).toReversed())
        paths.push(joined(folder, parent))
    }
    return chain
  }

  function aliasesFor(from: string): Aliases[] {
    const above = foldersAbove(from)
    const settings = above
      .flatMap((folder) => ['tsconfig.json', 'jsconfig.json'].map((name) => joined(folder, name)))
      .find((path) => layout.has(path))
    const chain = settings ? chainOf(settings) : []
    const based = chain.find(({ manifest }) => manifest.baseUrl !== undefined)
    const base = based && joined(based.folder, based.manifest.baseUrl ?? '')
    const mapped = chain.find(({ manifest }) => manifest.aliases)
    const own = above.find((folder) => manifestAt(folder, 'package.json')) ?? ''

    return [
      { folder: base ?? mapped?.folder ?? '', patterns: mapped?.manifest.aliases ?? [] },
      { folder: base ?? '', patterns: base === undefined ? [] : [['*', ['*']]] },
      { folder: own, patterns: manifestAt(own, 'package.json')?.aliases ?? [] },
    ]
  }

  function entriesOf(folder: string, subpath: string): string[] {
    const patterns = manifestAt(folder, 'package.json')?.entries ?? []
    return [...expand({ folder, patterns }, subpath), joined(folder, subpath)]
  }

  const aliases = new Map<string, Aliases[]>()

  return (from, { specifier }) => {
    const isTyped = /\.[cm]?tsx?$/.test(from)
    const folder = folderOf(from)
    const firstOf = (stems: string[]) => stems.map((it) => fileFor(it, isTyped)).find(Boolean)

    if (/^\.\.?(\/|$)/.test(specifier)) {
      const stem = joined(folder, specifier.replace(/\?.*/, ''))
      const isFolder = /(^|\/)\.{0,2}$/.test(specifier)
      const main = layout.has(joined(stem, 'package.json')) ? entriesOf(stem, '.') : []
      return { target: firstOf(main) ?? fileFor(stem, isTyped, isFolder) }
    }
    if (isBuiltin(specifier)) return { package: specifier.replace(/^(node:)?([^/]+).*/, 'node:$2') }

    const known = aliases.get(folder) ?? aliasesFor(from)
    aliases.set(folder, known)
    const name = /^(@[\w.-]+\/)?\w[\w.:-]*/.exec(specifier)?.[0]
    const own = name === undefined ? undefined : packages.get(name)
    const target = firstOf([
      ...known.flatMap((each) => expand(each, specifier)),
      ...(own === undefined ? [] : entriesOf(own, `.${specifier.slice(name?.length)}`)),
    ])
    return target ? { target } : { package: name }
  }
}

/** The paths that a specifier may stand for, those of the longest pattern first. */
function expand({ folder, patterns }: Aliases, specifier: string): string[] {
  return patterns
    .toSorted(([one], [other]) => other.length - one.length)
    .flatMap(([pattern, paths]) => {
      const [start = '', end] = pattern.split('*')
      const fits =
        end === undefined
          ? specifier === start
          : specifier.startsWith(start) && specifier.endsWith(end)
      const middle = specifier.slice(start.length, specifier.length - (end?.length ?? 0))
      return fits
        ? paths.map((path) =>
            joined(
              folder,
              path.replace('*', () => middle),
            ),
          )
        : []
    })
}
