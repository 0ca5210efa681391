import type { Lifecycle } from '../../base/lifecycle.ts'
import { createBackups } from '../../work/backups/index.ts'
import { createForgetting } from '../../work/forgetting/index.ts'
import { createImports } from '../../work/imports/index.ts'
import type { HouseholdNeeds } from '../../work/needs.ts'
import { createSync } from '../../work/sync/index.ts'

/** How memory comes in, is kept safe, and is let go of. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireSafekeeping(needs: HouseholdNeeds) {
  const imports = createImports(needs)
  const backups = createBackups(needs)
  const sync = createSync(needs)
  const forgetting = createForgetting({ ...needs, backups, sync })
  // An unfinished erasure is finished before anything is synced or backed up.
  const lifecycles: Lifecycle[] = [forgetting, imports, sync, backups]

  return {
    lifecycles,
    handlers: {
      ...imports.handlers,
      ...backups.handlers,
      ...sync.handlers,
      ...forgetting.handlers,
    },
  }
}
