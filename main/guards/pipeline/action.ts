import type { z } from 'zod'
import type { AgentCaller } from '../../base/caller.ts'
import type {
  Agent,
  BodyAct,
  Change,
  CroftError,
  Folder,
  ImageBlock,
  ToolToggle,
} from '../../contract/index.ts'
import type { LineTrace } from '../fences/index.ts'

/** An agent as it stands at the moment of an action. */
export interface Actor {
  caller: AgentCaller
  agent: Agent
  /** The folders granted to it. */
  folders: Folder[]
  /** Set where it works with another agent's files, on a task that was handed to it. */
  isBorrowed?: boolean
}

/** Something that an action will touch. Guards judge effects, never arguments. */
export type Effect =
  /** The path is absolute, with every link resolved. A walk reads everything under it. */
  | { kind: 'file'; access: 'read' | 'write' | 'walk'; path: string }
  | { kind: 'note'; access: 'read' | 'write'; vault: string | null; id?: string }
  /** A shell line. Where there is no wall it is not `walled`, and a person is always asked. */
  | {
      kind: 'command'
      line: string
      cwd: string
      walled: boolean
      /** What the shell fence saw in it, where it could follow it. */
      trace?: LineTrace
    }
  /** A call to an MCP server, whose own effects Croft cannot see. `server` is its name. */
  | { kind: 'server_tool'; serverId: string; server: string; tool: string }
  /** A page read from the web. `host` has the port, unless that is the usual one. */
  | { kind: 'web'; host: string; url: string }
  /** Something done to the computer itself. `isAllowed` is the owner's policy on it. */
  | { kind: 'machine'; act: BodyAct; target?: string; isAllowed: boolean }
  /** Something set for later, or called off. A person is asked if there is a `reason`, and a yes is for these `terms`. */
  | { kind: 'schedule'; words: string; terms: string; reason?: string }

export function touchesOnlyNotes(effects: Effect[]): boolean {
  return effects.length > 0 && effects.every(({ kind }) => kind === 'note')
}

/** What an action gives back when it works. When it does not, it throws a `CroftError`. */
export interface ActionOutput {
  /** What the model is told. */
  text: string
  images?: ImageBlock[]
  change?: Change
  /** Set where it ran to its end and failed, as a command may. `text` is then what it printed. */
  failure?: CroftError
  /** The typed result, for callers that are programs. */
  value?: unknown
}

/** What the gate judges of an action, beside its name and its effects. */
export interface Conduct {
  kind: 'note' | 'tool' | 'decision'
  /** The words that it would write, send or run, as its arguments give them. */
  words: string
  /** Only those that are new. That takes a read, so it is asked only while entries are in force. */
  added?(): Promise<string>
  /** The arguments, at any depth, that a repair may change. */
  mendable?: string[] | 'all'
  /** The arguments that a model would write as it runs. With entries in force, it does so first. */
  unwritten?(signal: AbortSignal): Promise<object>
}

/** For an action that writes and sends nothing. */
export const wordless: Conduct = { kind: 'tool', words: '' }

/** One use of an action, worked out without opening or changing anything. */
export interface Plan {
  /** A few words that complete "The agent wants to…", capitalised: "Read shopping.md". */
  summary: string
  /** Any one of these toggles admits it. Absent for a tool that no toggle governs. */
  admittedBy?: ToolToggle[]
  effects: Effect[]
  governed: Conduct
  /** It may take minutes, so a person's yes does not wait for its end. */
  isSlow?: boolean
  /** The diff that a person is shown. Called only once the fence has passed the effects. */
  preview?(): Promise<string>
  /** Touches only what `effects` names. */
  run(signal: AbortSignal): Promise<ActionOutput>
}

export interface Action<Input = unknown> {
  name: string
  input: z.ZodType<Input>
  /** `conversationId` is that of the call, where a model made it in a conversation. */
  plan(input: Input, actor: Actor, conversationId?: string): Plan | Promise<Plan>
}

/** An action that is offered to models. */
export interface Tool<Input = unknown> extends Action<Input> {
  description: string
  /** It is offered while any one of these toggles is on. Absent: always. */
  offeredWith?: ToolToggle[]
  /** It is kept out of the prompt of an agent that could do nothing with it. */
  isOfUse?: (actor: Actor) => boolean
  /** A guest agent is offered it whatever its toggles say. */
  keptByGuests?: boolean
  /** The JSON Schema that models are shown, where it is not that of `input`. */
  parameters?: Record<string, unknown>
  /** Rules that join the stable part of a prompt while it is offered. */
  guidance?: string
  /** Whether it is served from elsewhere, with nothing of the agent's but the arguments. */
  isRemote?: boolean
  /** Whether Croft's MCP server offers it too. */
  overMcp?: boolean
}
