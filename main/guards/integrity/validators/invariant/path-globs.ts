import { isAbsolute } from 'node:path'
import { matchesGlob } from '../../../../base/globs.ts'
import { expandTilde } from '../../../../base/home/index.ts'
import { foldCase } from '../../../../base/text.ts'
import { CroftError } from '../../../../contract/index.ts'
import { realLocation } from '../../../fences/index.ts'

/** A file or a note, as folded names. */
export interface Place {
  /** From the root, or from `soul:`. */
  whole: string[]
  /** From the workspace or the vault. Elsewhere it is the whole. */
  inner: string[]
}

export interface PathGlob {
  isWhole: boolean
  names: string[]
  /** Its longest plain part, which any path that it matches must hold. */
  needle: string
}

const wildcards = /[*?]/
const mostChoices = 64

export function namesIn(path: string): string[] {
  return foldCase(path)
    .split(/[\\/]/)
    .filter((name) => name !== '' && name !== '.')
}

/** One that begins at the root also stands for where its links lead. */
export async function compileGlob(written: string): Promise<PathGlob[]> {
  const choices = withoutBraces(expandTilde(written))
  const real = await Promise.all(choices.filter(isAbsolute).map(withRealStart))

  return [...new Set([...choices, ...real])].map((glob) => {
    const isWhole = isAbsolute(glob) || /^soul:\/\//i.test(glob)
    const isAnchored = isWhole || /^\.(\/|$)/.test(glob)
    const names = namesIn(glob)
    const plain = names.flatMap((name) => name.split(wildcards))
    const [needle = ''] = plain.sort((one, other) => other.length - one.length)
    return { isWhole, names: isAnchored ? names : ['**', ...names], needle }
  })
}

function withoutBraces(glob: string): string[] {
  const [braces, inside = ''] = /\{([^{},]*,[^{}]*)\}/.exec(glob) ?? []
  if (braces === undefined) return [glob]

  const all: string[] = []
  for (const choice of inside.split(',')) {
    all.push(...withoutBraces(glob.replace(braces, () => choice)))
    if (all.length > mostChoices)
      throw new CroftError('too_large', `A path's braces give over ${mostChoices} choices.`)
  }
  return all
}

async function withRealStart(glob: string): Promise<string> {
  const wild = glob.search(wildcards)
  const end = wild < 0 ? glob.length : glob.lastIndexOf('/', wild) + 1
  return `${await realLocation(glob.slice(0, end))}/${glob.slice(end)}`
}

/** A glob that matches a folder covers all that is in it. It takes no backtracking. */
export function covers(glob: PathGlob, place: Place): boolean {
  const path = glob.isWhole ? place.whole : place.inner
  let reached = [0]

  for (const name of glob.names) {
    const [first] = reached
    if (first === undefined) return false
    reached =
      name === '**'
        ? Array.from({ length: path.length + 1 - first }, (_, step) => first + step)
        : reached
            .filter((at) => at < path.length && matchesGlob(name, path[at] ?? ''))
            .map((at) => at + 1)
  }
  return reached.length > 0
}
