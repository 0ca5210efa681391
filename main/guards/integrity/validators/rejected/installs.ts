import { stemOf } from '../../wording/index.ts'
import type { Idea } from './ideas.ts'

const installer =
  /\b(?:npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|conda|cargo|gem|go|composer|brew|apt|apt-get|dnf|apk|docker|podman) (?:-\S+ ){0,3}(?:install|i|add|get|require|run|pull) ([^;&|#]+)/g
const importer =
  /^import\b[^'"]*['"]([^'".][^'"]*)['"]|\brequire\(['"]([^'".][^'"]*)['"]\)|^(?:import|from) (\w+)(?:$|\.| import | as )/g

/** The stems of the packages that a line of code installs or imports. */
export function packagesIn(line: string): string[] {
  const names = [...line.matchAll(installer), ...line.matchAll(importer)]
    .flatMap(([, ...groups]) => groups.join(' ').split(/\s+/))
    .filter((name) => !name.startsWith('-'))
  return names.flatMap((name) => /^@?([a-z\d]+)/i.exec(name)?.[1]?.toLowerCase() ?? []).map(stemOf)
}

/** Only a name counts: installing `date-fns` does not revive "Move the date". */
export function isBroughtIn({ terms, isUndoing, product }: Idea, packages: string[]): boolean {
  if (isUndoing) return false
  const names = terms.filter(({ isName }) => isName)
  const name = product ?? (names.length === 1 ? names[0]?.stem : undefined)
  return name !== undefined && packages.includes(name)
}
