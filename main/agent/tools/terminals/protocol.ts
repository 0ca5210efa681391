import type { Envelope, Launch, TerminalColours, TerminalOutput } from '../../../contract/index.ts'

export interface Look {
  columns: number
  rows: number
  colours?: TerminalColours
}

/** What a tab's keeper, the process that holds its terminal, can be asked. */
export interface Jobs {
  start(order: { launch: Launch; look: Look }): Promise<void>
  read(order: { after?: number; waitMs: number }): Promise<TerminalOutput>
  text(order: null): string
  write(order: { data: string; binary: boolean }): void
  resize(look: Look): void
  /** Ends every process. What they printed can still be read. */
  stop(order: null): Promise<void>
}

export interface ToKeeper {
  id: number
  job: keyof Jobs
  order: unknown
}

export type FromKeeper = { id: number; reply: Envelope } | { exited: number }
