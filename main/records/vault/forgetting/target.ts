import type { WorkerClient } from '../../../base/workers.ts'
import { noteId } from '../note-ids.ts'
import { noSuchNote } from '../note-reads.ts'
import type { VaultParts } from '../parts.ts'
import type { Vault } from '../registry.ts'
import { mostStatements } from './forgotten.ts'
import { lineageOf, selectSteps, type Step } from './lineage.ts'
import type { Places } from './rewrite.ts'
import type { RewritingJobs } from './rewriting.worker.ts'
import { statementsIn } from './statements.ts'

/** A note that is to be erased. It is stored until its last trace has gone. */
export interface Target extends Places {
  vault: Pick<Vault, 'id' | 'name' | 'kind' | 'personId' | 'agentId'>
  /** The newest first. */
  paths: string[]
  revisions: string[]
  /** What it has ever said. */
  lines: string[]
  /** Other notes that say some of that. */
  echoes: string[]
}

/** Call it inside the vault's queue, or while consulting it. */
export async function targetAt(
  { store, registry, forgotten }: VaultParts,
  worker: WorkerClient<RewritingJobs>,
  vault: Vault,
  path: string,
): Promise<Target> {
  const own = lineageOf(store, vault.id, path)
  if (own.length === 0) throw noSuchNote(noteId(vault.name, path))

  const paths = [...new Set(own.map((step) => step.path))]
  const revisions = [...new Set(own.flatMap(({ revision }) => revision ?? []))]
  const numbers = new Set(own.map(({ number }) => number))
  const others = store
    .all<Step>(
      `${selectSteps} AND (path IN (SELECT value FROM json_each(?))
         OR revision IN (SELECT value FROM json_each(?)))`,
      ...[vault.id, JSON.stringify(paths), JSON.stringify(revisions)],
    )
    .filter(({ number }) => !numbers.has(number))

  const lines = await worker.run('lines', { folder: vault.repository.folder, revisions })
  const nearby = registry.all().filter((each) => each === vault || each.kind === 'shared')
  const echoes = statementsIn(lines.join('\n'))
    .take(mostStatements)
    .flatMap((each) => forgotten.notesSaying(nearby, each, noteId(vault.name, paths[0] ?? path)))

  const { id, name, kind, personId, agentId } = vault
  const place = { id, name, kind, personId, agentId }
  return { vault: place, own, others, paths, revisions, lines, echoes: [...new Set(echoes)] }
}
