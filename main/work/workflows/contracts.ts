import type { ClaimSpec, Ledger, Published, Subject, Version } from '../../contract/index.ts'
import type { Author } from './definition.ts'
import type { Catalogue } from './library/library.ts'
import type { ConsentItem, StoredRun } from './runs/runs.ts'

/** What publishing and running ask of claims. There is none while claims are switched off. */
export interface Contracts {
  /**
   * Throws if the block is broken. `catalogue` already holds what is being published.
   * Returns the writing, which joins the publish's transaction.
   */
  prepare(
    author: Author,
    subject: Subject,
    block: ClaimSpec[],
    catalogue: Catalogue,
  ): () => Pick<Published, 'claims' | 'warnings'>
  /** Runs the publish-time checks on a version's text. */
  afterPublish(author: Author, subject: Subject, version: Version, text: string): Promise<void>
  hasClaims(personId: string, subject: Subject): boolean
  /** The checks that agents wrote on those subjects, which a yes to a version covers. */
  agentsChecks(personId: string, subjects: Subject[]): ConsentItem[]
  /** Runs in the transaction that ends a run, so that no finished run goes unverified. */
  runEnded(run: StoredRun): void
  /** Resolves when the run's pass has settled or failed. */
  settled(runId: string): Promise<void>
  ledgerOf(run: StoredRun): Ledger
}
