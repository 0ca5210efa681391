import type { BodyAct, FieldName, SenseValue } from '../../../contract/index.ts'

/** What a probe found, or the sentence that says why this machine has no such thing. */
export type Reading = { values: Partial<Record<FieldName, SenseValue>> } | { lacks: string }

export interface Probe {
  name: string
  fields: FieldName[]
  everyMs: number
  read(): Promise<Reading>
}

export type MachineAct = Exclude<BodyAct, 'notify'>

export interface Drive {
  device: string
  label: string
  mount: string
}

/** What can be done to the machine. An act that fails throws, with the system's own words. */
export interface Hands {
  /** Why this machine cannot do that, if it cannot. */
  cannot(act: MachineAct): string | undefined
  /** Replaces any earlier request. With 0, the machine may sleep again. */
  keepAwake(minutes: number): Promise<void>
  screenOff(): Promise<void>
  suspend(): Promise<void>
  /** Those that are removable and mounted. */
  drives(): Promise<Drive[]>
  eject(drive: Drive): Promise<void>
  close(): void
}

/** All the hardware that the sensorium touches, so that a test can bring its own. */
export interface Machine {
  probes: Probe[]
  hands: Hands
  /** How long a probe may take. */
  patienceMs: number
  /** A clock that nobody can set. */
  steadyMs(): number
  /** Returns the function that stops it. */
  every(milliseconds: number, tick: () => void): () => void
}
