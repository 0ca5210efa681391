import type { CheckOutcome, Ledger, Subject, Version } from '../../../contract/index.ts'
import type { Author, Contracts } from '../../workflows/index.ts'
import type { ActiveCheck, Observation } from '../book/book.ts'
import type { BookNeeds } from '../book/index.ts'

export interface Examination {
  /** Someone asked for it, so `manual` checks fire too. */
  isAsked: boolean
  /** The project's folder that checks run in. Their runs are kept, as there is no other to show. */
  project?: string
  /** Asked after a check has run. If it no longer holds, nothing is written. */
  stillHolds?: () => Promise<boolean>
  /** Breaks off this one examination. */
  stop?: AbortSignal
}

export interface Verifier
  extends
    Pick<Contracts, 'afterPublish' | 'runEnded' | 'settled' | 'ledgerOf'>,
    Pick<BookNeeds, 'costOf' | 'observed'> {
  /** Verifies a finished run again, at someone's asking. */
  gather(author: Author, runId: string): Promise<Ledger>
  /** Puts one observation to one check: its policy, rights and budgets, then evidence or a to-do. */
  examine(check: ActiveCheck, observation: Observation, how: Examination): Promise<CheckOutcome>
  /** One subject of a ledger. A check with no outcome here is shown with the last that it had. */
  entryOf(
    personId: string,
    subject: Subject,
    active: Version,
    outcomes?: Map<string, CheckOutcome>,
  ): Ledger['subjects'][number]
  /** The listener runs in the transaction in which a run's pass settles or fails. */
  onSettled(listener: (runId: string) => void): void
  /** Ends a person's checks that are under way. Their passes fail, and say why. */
  breakOff(personId: string): Promise<void>
  /** Takes up the passes that are due, as after a crash. */
  start(): void
  idle(): Promise<void>
  /** Breaks off the passes under way. They stay due. */
  stop(): Promise<void>
}
