import type { CroftError } from '../../../contract/index.ts'
import { childOf, type Entry } from './disk.ts'
import { fenced } from './findings.ts'
import { compilePattern, hasWildcard, unescapePattern } from './patterns.ts'
import { valueOf } from './state.ts'
import { doubt, type Step } from './step.ts'
import { figure, isKnown, unknown } from './text.ts'

function refuse(refusal: CroftError): never {
  throw fenced(refusal)
}

/**
 * The paths that a pattern matches. One that would list a fenced folder is refused there, whatever
 * it might match, so the verdict tells nothing of what lies inside.
 */
export function expandGlob(
  step: Step,
  pattern: string,
  onFenced: (refusal: CroftError) => void = refuse,
): string[] {
  const { disk, spend } = step.reading
  const isOn = (option: string) => step.state.marks.has(`option:${option}`)
  const showsHidden = isOn('dotglob') || Boolean(valueOf(step.state, 'GLOBIGNORE'))

  function placesAt(path: string, keepLast = false): string[] {
    const full = path.startsWith('/') ? path : childOf(step.state.cwd, path)
    if (path.startsWith(figure) && path.length > 2) {
      const bare = placesAt(path.replaceAll(figure, '')).filter(disk.isInVault)
      if (bare.length > 0) return bare
    }
    if (isKnown(full)) return disk.locate(full, keepLast)

    doubt(step, 'unknown_path')
    return disk.locate(full.replaceAll(unknown, '')).filter(disk.isInVault)
  }

  function entriesOf(prefix: string): Entry[] {
    return placesAt(prefix).flatMap((place) => {
      const refusal = disk.refusalAt(place)
      if (refusal) onFenced(refusal)
      return refusal ? [] : disk.list(place)
    })
  }

  /** `**` goes no further through a link, but matches one unless more follows a leading one. */
  function descend(prefix: string, isLast: boolean, takesLinks: boolean): string[] {
    const folders = [prefix]
    const others: string[] = []
    for (const folder of folders) {
      for (const { name, kind } of entriesOf(folder)) {
        if (name.startsWith('.') && !showsHidden) continue
        if (kind === 'folder') folders.push(`${folder}${name}/`)
        else if (isLast) others.push(folder + name)
        else if (kind === 'link' && takesLinks) others.push(`${folder}${name}/`)
      }
    }
    return [...folders, ...others]
  }

  function match(prefixes: string[], segment: string, isLast: boolean): string[] {
    const end = isLast ? '' : '/'
    if (!hasWildcard(segment))
      return prefixes.map((prefix) => prefix + unescapePattern(segment) + end)
    if (segment === '**' && isOn('globstar'))
      return prefixes.flatMap((prefix) =>
        descend(prefix, isLast, prefix !== '' || pattern === '**/'),
      )

    if (!isKnown(segment)) doubt(step, 'unknown_path')
    const names = compilePattern(segment.replaceAll(figure, '*'), spend, isOn('nocaseglob'))
    const asksForHidden = /^\\?\.|[(|]\\?\./.test(segment)
    const dots = asksForHidden && !isOn('globskipdots') ? ['.', '..'] : []

    return prefixes.flatMap((prefix) => {
      const entries = entriesOf(prefix).filter(({ kind }) => isLast || kind !== 'file')
      return [...dots, ...entries.map(({ name }) => name)]
        .filter(
          (name) => (showsHidden || asksForHidden || !name.startsWith('.')) && names.matches(name),
        )
        .map((name) => prefix + name + end)
    })
  }

  function exists(path: string): boolean {
    return placesAt(path.replace(/(?<=[^/])\/$/, ''), true).some((place) => {
      const refusal = disk.refusalAt(place)
      if (refusal) onFenced(refusal)
      return disk.kindAt(place) !== undefined
    })
  }

  const segments = pattern.split('/')
  let paths = ['']
  for (const [at, segment] of segments.entries()) {
    spend(paths.length)
    paths = match(paths, segment, at === segments.length - 1)
  }

  const found = [...new Set(paths)].filter(Boolean)
  return hasWildcard(segments.at(-1) ?? '') ? found : found.filter(exists)
}
