import { first } from './01-first.ts'
import { models } from './02-models.ts'
import { shell } from './03-shell.ts'
import { people } from './04-people.ts'
import { sharing } from './05-sharing.ts'
import { children } from './06-children.ts'
import { leaving } from './07-leaving.ts'
import { workflows } from './08-workflows.ts'
import { runs } from './09-runs.ts'
import { projects } from './10-projects.ts'
import { claims } from './11-claims.ts'
import { verifier } from './12-verifier.ts'
import { wakes } from './13-wakes.ts'
import { errands } from './14-errands.ts'
import { encoders } from './15-encoders.ts'
import { recall } from './16-recall.ts'
import { forgetting } from './17-forgetting.ts'
import { imports } from './18-imports.ts'
import { backups } from './19-backups.ts'
import { sync } from './20-sync.ts'
import { links } from './21-links.ts'
import { gate } from './22-gate.ts'
import { governed } from './23-governed.ts'
import { meaning } from './24-meaning.ts'
import { rulings } from './25-rulings.ts'
import { packs } from './26-packs.ts'
import { senses } from './27-senses.ts'
import { compaction } from './28-compaction.ts'
import { cadences } from './29-cadences.ts'
import { schedules } from './30-schedules.ts'
import { councils } from './31-councils.ts'
import { skills } from './32-skills.ts'
import { inventory } from './33-inventory.ts'
import { changes } from './34-changes.ts'
import { agentLives } from './35-agent-lives.ts'
import { authors } from './36-authors.ts'

/**
 * The database's format is the number of these that have run. Once released, a migration never
 * changes: add the next one, and test it from a home that the release before it wrote.
 */
export const migrations: string[] = [
  first,
  models,
  shell,
  people,
  sharing,
  children,
  leaving,
  workflows,
  runs,
  projects,
  claims,
  verifier,
  wakes,
  errands,
  encoders,
  recall,
  forgetting,
  imports,
  backups,
  sync,
  links,
  gate,
  governed,
  meaning,
  rulings,
  packs,
  senses,
  compaction,
  cadences,
  schedules,
  councils,
  skills,
  inventory,
  changes,
  agentLives,
  authors,
]
