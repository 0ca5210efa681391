import { existsSync } from 'node:fs'

/** Where a process inside the Linux wall finds the socket to Croft, its token, and `bin/croft`. */
export const hatchInside = '/run/croft-wall'

/** The socket to Croft, if this process was started for an agent. */
export function socketToCroft(): string | undefined {
  const usual = `${hatchInside}/socket`
  return existsSync(hatchInside) ? usual : process.env.CROFT_SOCKET || undefined
}
