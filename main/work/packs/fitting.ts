import { plural } from '../../base/text.ts'
import type { PackPart } from '../../contract/index.ts'
import { frameTokens, tokensOfPart } from './rendering.ts'
import type { Read } from './sources.ts'

export interface Fitter {
  /** Takes the part if there is room. If not, gives it back empty, with the reason. */
  take(read: Read): PackPart
  used(): number
}

/** Parts are taken whole, in the order given. Only a conversation is cut, from its start. */
export function createFitter(budget: number): Fitter {
  let used = frameTokens

  function latestOf(part: Omit<PackPart, 'tokens'>, pieces: string[]) {
    const keeping = (count: number) => ({
      ...part,
      text: pieces.slice(-count).join('\n\n'),
      shortened: `Only the last ${count} of ${plural(pieces.length, 'message')} fitted.`,
    })
    let [fits, tooMany] = [0, pieces.length]
    while (tooMany - fits > 1) {
      const middle = Math.floor((fits + tooMany) / 2)
      if (used + tokensOfPart(keeping(middle)) <= budget) fits = middle
      else tooMany = middle
    }
    return fits > 0 ? keeping(fits) : undefined
  }

  return {
    used: () => used,

    take({ pieces = [], ...whole }) {
      if (whole.leftOut !== undefined) return { ...whole, tokens: null }

      const size = tokensOfPart(whole)
      const part = used + size <= budget ? whole : latestOf(whole, pieces)
      if (!part) {
        const leftOut = `It takes ${plural(size, 'token')}, and ${(budget - used).toLocaleString('en')} were left.`
        return { ...whole, text: '', tokens: size, leftOut }
      }

      const tokens = part === whole ? size : tokensOfPart(part)
      used += tokens
      return { ...part, tokens }
    },
  }
}
