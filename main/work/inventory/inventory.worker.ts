import { serveJobs } from '../../base/workers.ts'
import type { Diagnosis } from '../../contract/index.ts'
import type { Entry } from '../../guards/integrity/index.ts'
import { deadlineIn } from './deadline.ts'
import { diagnose } from './diagnosis/index.ts'
import { brokenInvariants, type Verdicts } from './diagnosis/invariants.ts'
import { inventoryLimits, type Reading, type Survey } from './facts.ts'
import { createLinker } from './linking/index.ts'
import { guidanceIn } from './onboarding/guidance.ts'
import { type Memory, readProject } from './reading/read-project.ts'
import { inventoryOf, type ModuleQuery, moduleOf, modulesOf } from './views.ts'

/** A reading as it is stored. Null takes it away. */
export type StoredReading = [path: string, reading: string | null]

function createDesk(id: string) {
  const memory: Memory = { readings: new Map(), changed: new Set() }
  const verdicts: Verdicts = { rules: '', byFile: new Map() }
  const survey: Survey = { folder: '', files: [], modules: [] }
  return { id, memory, verdicts, survey, link: createLinker(), deadline: deadlineIn(0) }
}

/** One project at a time. The rest wait in the database. */
let desk = createDesk('')

const jobs = {
  /** False where it has to be reminded of the project's readings. */
  turnTo(id: string): boolean {
    const isKnown = desk.id === id
    if (!isKnown) desk = createDesk(id)
    return isKnown
  },

  remind(stored: { path: string; reading: string }[]): void {
    for (const { path, reading } of stored)
      desk.memory.readings.set(path, JSON.parse(reading) as Reading)
  },

  async read({ folder, names }: { folder: string; names: string[] }): Promise<void> {
    desk.deadline = deadlineIn(inventoryLimits.seconds)
    const files = await readProject({ ...desk, folder, names })
    desk.survey = { folder, files, modules: desk.link(files) }
  },

  takeChanges(most: number): StoredReading[] {
    const { readings, changed } = desk.memory
    return [...changed.values().take(most)].map((path) => {
      changed.delete(path)
      return [path, readings.has(path) ? JSON.stringify(readings.get(path)) : null]
    })
  },

  inventory: (_: null) => inventoryOf(desk.survey),
  guidance: (_: null) => guidanceIn(desk.survey),
  modules: (query: ModuleQuery) => modulesOf(desk.survey, query),
  module: (path: string) => moduleOf(desk.survey, path),

  async diagnose({ entries, claims }: { entries: Entry[]; claims: Omit<Diagnosis, 'unlisted'> }) {
    return diagnose(desk.survey, [await brokenInvariants({ ...desk, entries }), claims])
  },
}
export type InventoryJobs = typeof jobs

serveJobs(jobs)
