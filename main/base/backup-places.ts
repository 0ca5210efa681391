import { existsSync } from 'node:fs'
import type { Reader } from './store/index.ts'

/** The backups that Croft knows of and can reach just now. The fences and the wall close these. */
export function backupPlacesIn(store: Reader): string[] {
  return store
    .all<{ place: string }>('SELECT place FROM backups UNION SELECT folder FROM daily_backups')
    .map(({ place }) => place)
    .filter((place) => existsSync(place))
}
