import type { Checkup } from '../contract/index.ts'

/** What the runtime asks of a feature that works in the background. */
export interface Lifecycle {
  /** Mends what a crash left, before any call is answered. */
  recover?(): void | Promise<void>
  /** Only a lasting Croft calls this, not a command that owns the home for a moment. */
  startUpkeep?(): void
  /** Resolves when the work that someone asked for has ended. A command waits for that. */
  idle?(): Promise<void>
  /** For the doctor. Makes no network request. */
  check?(): Promise<Checkup[]>
  /** Stops a person's work, before they are erased. */
  dismiss?(personId: string): Promise<void>
  close(): Promise<void>
}
