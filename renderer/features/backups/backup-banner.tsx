import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openSettings, usePlace } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { useMe } from '../people/use-people.ts'

/** Tells the owner on every screen of a daily backup that failed, and of a restore that waits. */
export function BackupBanner(): ReactNode {
  const { data } = useAnswer('backups.status', {}, { enabled: useMe()?.role === 'owner' })
  const isOnTab = usePlace(({ screen, section }) => screen === 'settings' && section === 'backups')
  const failure = data?.daily?.failure
  if (isOnTab || !(failure ?? data?.waiting)) return null

  return (
    <p className="lost-banner row" role="status">
      <CircleAlert />
      <span className="grow truncate">
        {data?.waiting
          ? 'A backup takes this home’s place at the next start.'
          : `Not backed up. ${failure?.message ?? ''}`}
      </span>
      <Button small onClick={() => openSettings('backups')}>
        Open Backups
      </Button>
    </p>
  )
}
