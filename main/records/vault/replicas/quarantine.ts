import { join } from 'node:path'
import type { Repository } from '../git/repository.ts'

/** Holds what a remote sent until it has been checked. It lasts for one exchange. */
export function quarantineOf({ gitFolder }: Repository): string {
  return join(gitFolder, 'croft-incoming')
}
