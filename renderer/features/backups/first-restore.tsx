import { ArchiveRestore } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { RestoreDialog } from './restore-dialog.tsx'
import { TaskState } from './task-state.tsx'

/** Offers a restore beside the first step, and hides that step while one is on its way. */
export function FirstRestore({ children }: { children: ReactNode }): ReactNode {
  const { data: status, error } = useAnswer('backups.status', {})
  const [isChoosing, setChoosing] = useState(false)
  const isRestoring = Boolean(status?.running ?? status?.waiting)

  return (
    <div className="stack">
      {!isRestoring && children}
      {status && <TaskState status={status} />}
      <ErrorNotice error={error} />
      {!isRestoring && (
        <div className="row">
          <p className="hint grow">Moving from another computer?</p>
          <Button look="quiet" icon={ArchiveRestore} onClick={() => setChoosing(true)}>
            Restore from a backup
          </Button>
        </div>
      )}
      {isChoosing && <RestoreDialog path="" onClose={() => setChoosing(false)} />}
    </div>
  )
}
