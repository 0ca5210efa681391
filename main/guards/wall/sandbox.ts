import type { Launch } from '../../contract/index.ts'
import type { Endpoint, Loopback } from './loopback.ts'
import type { Quarters } from './quarters.ts'
import type { View } from './view.ts'

/** One process to be started, with all that is decided about it. */
export interface Plan {
  command: string[]
  cwd: string
  environment: Record<string, string>
  view: View
  quarters: Quarters
  onTerminal: boolean
  /** Without one, it has no network at all. */
  network?: { loopback: Loopback; proxy: Endpoint }
}

/** The means by which one operating system builds the wall. */
export interface Sandbox {
  /** As `WallState.detail` gives it. */
  name: string
  /** Where a process inside finds the hatch and its /tmp. */
  seenInside(quarters: Quarters): Quarters
  openLoopback(): Promise<Loopback>
  wrap(plan: Plan): Promise<Launch>
}
