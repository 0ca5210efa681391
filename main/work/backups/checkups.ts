import { localMinute } from '../../base/clock.ts'
import { plural } from '../../base/text.ts'
import type { BackupStatus, Checkup } from '../../contract/index.ts'

const overdueMs = 2 * 24 * 60 * 60_000

export function checkupsOf(status: BackupStatus, now: Date): Checkup[] {
  const { waiting, snapshots, setAside } = status
  const checks = backupCheckups(status, now)

  if (waiting) {
    checks.push({
      subject: 'Restore',
      status: 'warning',
      detail: `${waiting.path} takes this home's place at the next start.`,
      remedy: 'Quit Croft and start it again, or call it off with croft backup cancel.',
    })
  }
  for (const path of setAside)
    checks.push({
      subject: 'Earlier home',
      status: 'ok',
      detail: `A restore set it aside in ${path}.`,
    })
  if (snapshots[0]) {
    const detail = `${plural(snapshots.length, 'snapshot')} from before migrations. The newest is ${snapshots[0].path}.`
    checks.push({ subject: 'Snapshots', status: 'ok', detail })
  }
  return checks
}

function backupCheckups({ daily, backups: [newest] }: BackupStatus, now: Date): Checkup[] {
  const subject = 'Backups'
  const warn = (detail: string, remedy?: string): Checkup[] => [
    { subject, status: 'warning', detail, remedy },
  ]

  if (daily?.failure) {
    const { code, message, remedy } = daily.failure
    if (code === 'interrupted') return warn(message, remedy)
    return [{ subject, status: 'failed', detail: `The daily backup failed. ${message}`, remedy }]
  }
  if (!newest)
    return daily ? warn('No daily backup has been finished yet.', 'Leave Croft running.') : []

  const last = `The last backup is from ${localMinute(new Date(newest.at))}`
  if (newest.fault !== null) return warn(`${last}. ${newest.fault}`, 'Make another.')
  if (newest.hasGaps)
    return warn(
      `${last}, and lacks parts of a vault.`,
      'Mend the vault. No older backup is deleted until then.',
    )
  if (daily && now.getTime() - Date.parse(newest.at) > overdueMs)
    return warn(`${last}.`, 'Daily backups are made only while the app or croft serve runs.')
  return [{ subject, status: 'ok', detail: `${last}: ${newest.path}.` }]
}
