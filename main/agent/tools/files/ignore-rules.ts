import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { isMissing, systemCode } from '../../../base/failures.ts'
import { decodeText } from '../../../base/text.ts'
import { withoutMark } from './file-contents.ts'
import { isOpenAt } from './held-places.ts'
import { readSafely } from './open-file.ts'

const largestBytes = 1024 * 1024

/** The .gitignore files that apply in a folder, nearest first. */
export type IgnoreRules = { folder: string; rules: Ignore }[]

export function isIgnored(stack: IgnoreRules, path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of stack) {
    const name = relative(folder, path).replaceAll(sep, '/') + (isFolder ? '/' : '')
    const { ignored, unignored } = rules.test(name)
    if (ignored || unignored) return ignored
  }
  return false
}

export function withRulesOf(folder: string, outer: IgnoreRules): IgnoreRules {
  const text = readRules(join(folder, '.gitignore'))
  if (text === undefined) return outer

  const rules = ignore({ ignoreCase: false, allowRelativePaths: true }).add(text)
  return [{ folder, rules }, ...outer]
}

/** The rules from `top` down to the root's parent. Those that would hide the root itself lapse. */
export function rulesAbove(root: string, top: string): IgnoreRules {
  let stack: IgnoreRules = []
  let folder = top
  for (const name of relative(top, root).split(sep).filter(Boolean)) {
    stack = withRulesOf(folder, stack)
    folder = join(folder, name)
    if (isIgnored(stack, folder, true)) stack = []
  }
  return stack
}

/** Like git, it goes on without a file that is a link or closed to it. That only widens a search. */
function readRules(path: string): string | undefined {
  let file: number | undefined
  try {
    file = openSync(path, readSafely)
    const stats = fstatSync(file)
    if (!stats.isFile() || stats.nlink > 1 || stats.size > largestBytes) return undefined
    if (!isOpenAt(file, path)) return undefined
    return withoutMark(decodeText(readFileSync(file)).text)
  } catch (error) {
    if (isMissing(error) || ['ELOOP', 'EACCES', 'ENXIO'].includes(systemCode(error) ?? '')) return
    throw error
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
