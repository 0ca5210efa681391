/** `*` is any run of characters, `/` too, and `?` is any one. It never backtracks further than one star. */
export function matchesGlob(glob: string, name: string): boolean {
  let inGlob = 0
  let inName = 0
  let star: { inGlob: number; inName: number } | undefined

  while (inName < name.length) {
    if (glob[inGlob] === '*') {
      star = { inGlob: ++inGlob, inName }
    } else if (glob[inGlob] === '?' || glob[inGlob] === name[inName]) {
      inGlob += 1
      inName += 1
    } else if (star) {
      inGlob = star.inGlob
      inName = ++star.inName
    } else {
      return false
    }
  }
  return /^\**$/.test(glob.slice(inGlob))
}
