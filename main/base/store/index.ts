export { createEvents, type Events } from './events.ts'
export { damageTo, isDamage } from './examining.ts'
export { tryLockHome } from './lock.ts'
export { openStore } from './open.ts'
export { salvageDatabase } from './salvage.ts'
export {
  copyDatabase,
  currentFormat,
  damagedPrefix,
  faultOfDatabase,
  snapshotsOf,
} from './snapshots.ts'
export { openLeanReader, openReader, type Reader, type Store } from './store.ts'
