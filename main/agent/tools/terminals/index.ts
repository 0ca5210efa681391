import type { Handlers } from '../../../base/caller.ts'
import type { ProcessNeeds } from '../needs.ts'
import type { OutsideAgents } from '../outside-agents/index.ts'

export interface Terminals {
  handlers: Handlers<`terminals.${string}`>
  /** Ends every tab's processes, and answers the calls that wait on them. */
  close(): Promise<void>
}

export interface TerminalNeeds extends ProcessNeeds {
  outsideAgents: OutsideAgents
}

export function createTerminals(_needs: TerminalNeeds): Terminals {
  return { handlers: {}, close: () => Promise.resolve() }
}
