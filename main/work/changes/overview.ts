import { CroftError } from '../../contract/index.ts'
import type { ChangeNeeds } from './needs.ts'
import type { StoredChange } from './shelf.ts'

/** A project that is too large to survey can still be changed, so that is said in its place. */
export async function overviewOf(
  { inventory }: ChangeNeeds,
  { person, project }: StoredChange,
): Promise<string> {
  try {
    return (await inventory.summarize(person, project)).overview
  } catch (error) {
    const isBeyond = error instanceof CroftError && ['too_large', 'timed_out'].includes(error.code)
    if (!isBeyond) throw error
    return `There is none. ${error.message}`
  }
}
