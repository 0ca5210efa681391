import type { AgentCaller, Caller, Handlers } from '../../../base/caller.ts'
import type { Home } from '../../../base/home/index.ts'
import type { Agent } from '../../../contract/index.ts'

export interface ShellLine {
  line: string
  /** The absolute folder in which it would start. */
  cwd: string
}

export type ShellVerdict =
  | {
      verdict: 'allow'
      /**
       * The words of each simple command, where the line is no more than plain commands joined by
       * `&&`, `||`, `;` or `|`: every word literal, no assignment, and no redirect that writes a file.
       */
      plainCommands?: string[][]
    }
  /** The reason is whole sentences, and a refusal's names the door. */
  | { verdict: 'refuse' | 'unsure'; code: string; reason: string }

export interface ShellFence {
  handlers: Handlers<'fences.checkCommand'>
  /** Never rejects: a fence that cannot look refuses. */
  check(line: ShellLine, agent: Agent): Promise<ShellVerdict>
}

export interface ShellFenceNeeds {
  home: Home
  /** Where the vaults' bytes are. Asked on every check. */
  footprint: () => { name: string; path: string }[]
  agents: {
    narrow(caller: Caller, name: string): AgentCaller
    settingsOf(caller: AgentCaller): Agent
  }
}

export function createShellFence(_needs: ShellFenceNeeds): ShellFence {
  const verdict = { verdict: 'unsure', code: 'unread', reason: 'No line is read yet.' } as const
  return {
    handlers: { 'fences.checkCommand': () => verdict },
    check: () => Promise.resolve(verdict),
  }
}
