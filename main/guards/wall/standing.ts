import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, toCroftError } from '../../base/failures.ts'
import { CroftError, type WallState } from '../../contract/index.ts'
import { findBubblewrap } from './bubblewrap.ts'
import type { Hidden } from './places.ts'
import { runErrand } from './programs.ts'
import { prove } from './proof.ts'
import type { Sandbox } from './sandbox.ts'
import { findSeatbelt } from './seatbelt.ts'

/** The outcome of one proof. */
export interface Standing {
  state: WallState
  /** Set if the wall stands. */
  sandbox?: Sandbox
}

interface Site {
  /** The wall's own folder in Croft's home. */
  folder: string
  bubblewrap: () => string
  hidden: () => Hidden
}

export async function raiseWall({ folder, bubblewrap, hidden }: Site): Promise<Standing> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const sandbox = await sandboxOfThisSystem(bubblewrap(), folder)
    const [, networkFault] = await Promise.all([
      prove(sandbox, join(folder, 'proof'), hidden()),
      networkFaultOf(sandbox),
    ])
    return { sandbox, state: { stands: true, detail: sandbox.name, networkFault } }
  } catch (error) {
    const { message, remedy } = toCroftError(error)
    return { state: { stands: false, detail: message, remedy } }
  }
}

async function sandboxOfThisSystem(bubblewrap: string, folder: string): Promise<Sandbox> {
  if (process.platform === 'linux') return findBubblewrap(bubblewrap, folder)
  if (process.platform === 'darwin') return findSeatbelt()
  throw new CroftError('no_wall', 'Croft has no wall for this operating system.', {
    remedy: 'On Windows, run Croft inside WSL 2.',
  })
}

/** Where a namespace cannot be shared, each command gets an empty one of its own. */
async function networkFaultOf(sandbox: Sandbox): Promise<string | undefined> {
  try {
    const loopback = await sandbox.openLoopback()
    const [file, ...args] = [...loopback.entrance, '/bin/sh', '-c', ':']
    const joining = runErrand({ file, args, cwd: '/', env: {} }, 20_000)
    const listening = loopback.listen([{ host: '127.0.0.1', port: 0 }])
    const [{ status, complaint }, [server]] = await Promise.all([joining, listening]).finally(() =>
      loopback.close(),
    )
    if (typeof server === 'string') throw new Error(`the proxy could not listen there (${server})`)
    server?.close()
    if (status !== 0) throw new Error(complaint.trim())
    return undefined
  } catch (error) {
    return `Commands have no network, as they cannot share a namespace: ${messageOf(error)}.`
  }
}
