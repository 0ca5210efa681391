import type { Socket } from 'node:net'
import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import type { Checkup, Launch, WallState } from '../../contract/index.ts'
import type { Actor, RunSite } from '../pipeline/index.ts'
import type { Dialler } from './dialler.ts'
import type { Endpoint } from './loopback.ts'

/** Something to run for an agent. */
export interface Program {
  /** The program, by its path or by a name on the PATH, and its arguments. No shell reads them. */
  command: string[]
  /** The workspace, unless given. */
  cwd?: string
  /** Added to the scrubbed environment. */
  environment?: Record<string, string>
  /** More files and folders to let in, read-only. None can open a vault or Croft's own data. */
  readable?: string[]
  /** Folders that Croft has made in its home for this one program, to let in read-only. */
  shown?: string[]
  /** It will be started on a terminal of its own, and needs job control. */
  onTerminal?: boolean
}

/**
 * The OS sandbox around every process that is started for an agent. Inside it `HOME` is the agent's
 * own home, `croft` is on the PATH and has that agent's rights, and `/tmp` is the agent's own.
 */
export interface Wall {
  handlers: Handlers<`wall.${string}`>
  /** Proved once, with a canary file. */
  state(): Promise<WallState>
  /**
   * Throws `no_wall` if the wall does not stand. Descriptors 3 to 8 are passed on too.
   * When the started process ends or is killed, everything that it started ends too.
   */
  enclose(actor: Actor, program: Program): Promise<Launch>
  /** The same environment with no wall around it. Only after a person's yes. */
  leaveOpen(actor: Actor, program: Program): Promise<Launch>
  /** Like `enclose`, for a step of a run. Its `HOME` and `/tmp` are the run's, and it has no `croft`. */
  encloseStep(site: RunSite, program: Program): Promise<Launch>
  leaveStepOpen(site: RunSite, program: Program): Promise<Launch>
  /**
   * A connection for a step that makes a request, or `forbidden`. It goes by the caller's rules,
   * except that an adult without an agent also reaches this computer and the home network.
   */
  reach(caller: Caller, target: Endpoint): Promise<Socket>
  /** The guard on the web pages that an agent fetches. */
  pagesOf(caller: AgentCaller): Pick<Dialler, 'reach' | 'vet'>
  /** Where a program lies on the person's login shell's PATH, if it does. */
  findProgram(name: string): Promise<string | undefined>
  /** Names who answers what a process sends to Croft. Only that token may be accepted there. */
  answerWith(answer: (socket: Socket, token: string) => void): void
  /** Keeps the proxy from a port on which Croft listens. */
  shield(port: number): void
  /** Proves the wall, and asks the login shell for its PATH, before either is needed. */
  startUpkeep(): void
  /** Closes the sockets and networks of a person's agents, which are then of no use to a process. */
  dismiss(personId: string): Promise<void>
  /** What the wall keeps on disk for the agent with that vault. */
  folderOf(vault: string): string
  check(): Promise<Checkup[]>
  close(): Promise<void>
}
