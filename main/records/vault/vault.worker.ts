import { serveJobs } from '../../base/workers.ts'
import { auditVault } from './audit.ts'
import { authoredChanges } from './authored.ts'
import { examineVault } from './mending/examination.ts'
import { packHistory } from './packing.ts'
import { replayVault } from './replay.ts'
import { scanWorkingTree } from './scan.ts'

const jobs = {
  scan: scanWorkingTree,
  audit: auditVault,
  examine: examineVault,
  pack: packHistory,
  replay: replayVault,
  authored: authoredChanges,
}

export type VaultJobs = typeof jobs

serveJobs(jobs)
