import { hardLinkRefusal } from './hard-links.ts'
import { followPath } from './real-location.ts'
import { close, type Grounds, survey } from './survey.ts'
import { refusalFor, type Touch } from './territory.ts'

export interface FileFence {
  /** Throws `fenced` unless the touch may go ahead. `workspace` is the acting agent's own. */
  check(touch: Touch, workspace?: string): Promise<void>
}

export function createFileFence(grounds: Grounds): FileFence {
  return {
    async check({ access, path }, workspace) {
      const territory = await survey(grounds, workspace).catch(close)
      const { location, fault } = await followPath(path)

      const refusal =
        refusalFor({ access, path: location }, territory) ??
        fault ??
        (await hardLinkRefusal(location, territory, grounds.home).catch(close))
      if (refusal) throw refusal
    },
  }
}
