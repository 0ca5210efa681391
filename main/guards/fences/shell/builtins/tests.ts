import { posix } from 'node:path'
import type { Kind } from '../disk.ts'
import { compilePattern, escapePattern } from '../patterns.ts'
import type { Model, Step } from '../step.ts'
import { isExact } from '../text.ts'
import { isOnTheWay, placesOf, touch } from '../touches.ts'
import { readSubscripts } from '../words.ts'

/**
 * Asking whether a note exists is a touch. The outcome is given only where the disk settles it, so
 * that `[ -f "$name" ] && cat "$name"` may pass over a link to a vault.
 */
export function testFile(step: Step, operator: string, path: string): boolean | undefined {
  readSubscripts(step, path)
  if (!/^-[a-hkprsuwxGLNOS]$/.test(operator)) return undefined

  const { disk } = step.reading
  const bare = path.replace(/(?<=[^/])\/$/, '')
  if (placesOf(step, bare).some((place) => isOnTheWay(step, place))) return undefined

  const [place, ...others] = touch(step, bare, { keepsLink: true })
  if (
    !place ||
    others.length > 0 ||
    !isExact(place) ||
    !disk.isSteady(place) ||
    !disk.inspect(place)
  )
    return undefined

  if (operator === '-L' || operator === '-h') return bare === path && disk.kindAt(place) === 'link'
  const kind = kindBehind(step, place)
  if (kind === 'folder' && operator === '-f') return false
  return kind && operator === '-d' ? kind === 'folder' : undefined
}

/** What a place is once links are followed. Any name among the vaults counts as a folder, unseen. */
export function kindBehind(step: Step, place: string): Kind | undefined {
  const { disk } = step.reading
  const [target, ...others] = disk.locate(place)
  if (!target || others.length > 0) return undefined

  const isVault = [target, posix.dirname(target)].some((path) =>
    disk.territory.vaults.includes(path),
  )
  if (isVault) return 'folder'
  return disk.refusalAt(target) ? undefined : disk.kindAt(target)
}

export const test: Model = (step, args, name) => {
  const words = name === '[' ? args.slice(0, -1) : args
  const isNegated = words[0] === '!'

  const [left = '', operator = '', right = ''] = words
  if (words.length === 3 && /^(==?|!=)$/.test(operator)) {
    const isSame = matchLinkName(step, left, escapePattern(right))
    if (isSame !== undefined) step.state.succeeded = isSame === (operator !== '!=')
    return undefined
  }

  for (const [at, word] of words.entries()) {
    const next = words[at + 1]
    if (next === undefined) break
    if (/^-(nt|ot|ef)$/.test(word))
      for (const path of [words[at - 1] ?? '', next]) touch(step, path)
    if (word === '-a' && at > 0) continue

    const outcome = testFile(step, word, next)
    if (outcome !== undefined && words.length === (isNegated ? 3 : 2))
      step.state.succeeded = outcome !== isNegated
  }
  return undefined
}

/**
 * Whether a link's name matches a pattern. Only a link's, as other values may stand for several,
 * and this is there to let a loop pass over a link by its name.
 */
export function matchLinkName(step: Step, name: string, pattern: string): boolean | undefined {
  const { disk, spend } = step.reading
  if (!isExact(name + pattern) || step.state.marks.has('option:nocasematch')) return undefined

  const isLink = placesOf(step, name.replace(/\/$/, ''), true).some(
    (place) => !disk.refusalAt(place) && disk.kindAt(place) === 'link',
  )
  return isLink ? compilePattern(pattern, spend).matches(name) : undefined
}
