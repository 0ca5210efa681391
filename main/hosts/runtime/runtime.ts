import type { Socket } from 'node:net'
import type { Machine, OpenPort } from '../../agent/sensorium/index.ts'
import type { Caller, Visitor } from '../../base/caller.ts'
import type { Clock } from '../../base/clock.ts'
import type { Home } from '../../base/home/index.ts'
import type { CroftEvent, Envelope, Listening } from '../../contract/index.ts'
import type { DesktopApp } from '../../work/autostart/index.ts'

export interface RuntimeOptions {
  home: Home
  clock?: Clock
  /** Answers the socket that leads out of an agent's wall. Without it, `croft` fails in there. */
  serveInside?: (runtime: Runtime) => InsideServer
  /** Opens the port on which sources on the network report. */
  openSourcePort?: (runtime: Runtime, at: Listening) => Promise<SourcePort>
  /** Stands in for this computer's hardware. */
  machine?: Machine
  /** Given where the runtime lives in the desktop app. */
  desktopApp?: DesktopApp
}

export type SourcePort = Awaited<ReturnType<OpenPort>>

export interface InsideServer {
  /** Only that token may be accepted on that connection. */
  take: (socket: Socket, token: string) => void
  /** Hangs up on everyone. */
  close(): void
}

/** Croft without a way in. Every host holds one of these, or is the client of a process that does. */
export interface Runtime {
  /** The one dispatcher. It never rejects. */
  call(caller: Visitor, method: string, input: unknown): Promise<Envelope>
  /**
   * Events that the caller may see; with `after`, replayed from that id. Refuses an agent.
   * They stop when the caller's token ends, and `onEnd` is told.
   */
  subscribe(
    caller: Caller,
    listener: (event: CroftEvent) => void,
    after?: number,
    onEnd?: () => void,
  ): () => void
  /** The holder of a token, or `unauthorized`. */
  identify(token: string): Caller
  /** The holder of a source's token, which `identify` does not know. It may call only what reports. */
  identifySource(token: string, method: string): Caller
  /** Whether the token that the caller came with still holds. */
  isLive(caller: Caller): boolean
  /** The owner, passcode or not. A host wants `unaskedOwner`. */
  owner(): Caller
  /** The owner, for a process that can open the home. Undefined once they have a passcode. */
  unaskedOwner(): Caller | undefined
  /** The caller with only that agent's rights. An agent's rights can never be traded for another's. */
  narrow(caller: Caller, agent: string): Caller
  /** A `lasting` token survives restarts; a `passing` one ends with this process. */
  issueToken(caller: Caller, life: 'lasting' | 'passing'): string
  /** Keeps agents' processes from a port on which a host listens. */
  shield(port: number): void
  /** Starts what a long-lived host wants: proving the wall, watching the vaults and packing them. */
  startUpkeep(): void
  /** Resolves when no turn is running. */
  idle(): Promise<void>
  /** Stops the turns, keeping their text, and lets calls and writes end. The host releases the lock. */
  close(): Promise<void>
}
