import { CroftError } from '../../../contract/index.ts'
import { libraryLimits } from './limits.ts'
import { quote } from './problems.ts'

const namePart = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u

/** For the name of a workflow or a custom step. */
export function requireName(name: string): string {
  const { nameCharacters } = libraryLimits
  if (name.length <= nameCharacters && name.split('/').every((part) => namePart.test(part))) {
    return name
  }
  throw new CroftError('invalid_input', `${quote(name)} cannot be a name.`, {
    remedy: `Use up to ${nameCharacters} letters, digits, "-", "_" and ".", with "/" after a prefix, as in home/weekly-shop.`,
  })
}
