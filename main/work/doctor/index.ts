import type { Home } from '../../base/home/index.ts'
import { createWorker } from '../../base/workers.ts'
import type { Checkup } from '../../contract/index.ts'
import type { DoctorJobs } from './doctor.worker.ts'

export { repairClosedDatabase } from './rebuilding.ts'

/** It needs no runtime, so it speaks of a home that does not open, too. */
export async function checkDatabase(home: Home): Promise<Checkup> {
  const subject = 'Database'
  const worker = createWorker<DoctorJobs>('doctor', import.meta.url)
  const damage = await worker.run('damageTo', home.database).finally(() => worker.stop())
  if (damage === undefined) return { subject, status: 'ok', detail: 'Whole.' }

  return {
    subject,
    status: 'failed',
    detail: `The database ${home.database} is damaged: ${damage}.`,
    remedy:
      'Quit Croft and run croft doctor --repair, which rebuilds it if no record is lost. Else restore a backup. The notes are in git, and are not affected.',
  }
}
