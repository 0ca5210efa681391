import { rm, stat } from 'node:fs/promises'
import { setFlagsFromString } from 'node:v8'
import { toCroftError, unlessMissing } from '../../base/failures.ts'
import { type Home, replacedPartsOf } from '../../base/home/index.ts'
import { CroftError } from '../../contract/index.ts'
import type { DesktopApp } from '../../work/autostart/index.ts'
import type { Runtime } from '../runtime/index.ts'
import type { Server } from '../server/index.ts'
import { type Address, writeAddress } from './address.ts'

/** The home, held by this process: its lock, its runtime, and a server for every other process. */
export interface OwnedHome {
  runtime: Runtime
  address: Address
  /** Closes at the first moment when no turn runs and nobody waits for a reply. */
  closeWhenIdle(): Promise<void>
  /** Stops the turns and closes. */
  close(): Promise<void>
}

export interface OwnOptions {
  home: Home
  stay: Address['stay']
  isKeeper?: boolean
  /** Tried in order. Without any, a free one is taken. */
  ports?: number[]
  desktopApp?: DesktopApp
}

/** Vaults without a database are a damaged home, which the runtime will explain, not a missing one. */
export async function requireHome(home: Home): Promise<void> {
  for (const path of [home.database, home.vaults, replacedPartsOf(home)]) {
    if (await unlessMissing(stat(path))) return
  }
  throw new CroftError('not_found', `There is no Croft home at ${home.root}.`, {
    remedy: 'Run croft init --name NAME, or point CROFT_HOME at your home.',
  })
}

/** Undefined if another process holds the lock. */
export async function tryOwnHome(options: OwnOptions): Promise<OwnedHome | undefined> {
  // Imported only now, so that a process which becomes a client never loads SQLite or the runtime.
  const { tryLockHome } = await import('../../base/store/index.ts')
  const lock = tryLockHome(options.home)
  if (!lock) return undefined

  // Left to grow, V8's young generation adds some 90 MB under streaming, and never gives it back.
  setFlagsFromString('--semi-space-growth-factor=1')
  // With memory to spare, V8 lets the old one reach four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=30')

  let runtime: Runtime | undefined
  let server: Server | undefined
  let closing: Promise<void> | undefined

  async function close(): Promise<void> {
    try {
      server?.stopTaking()
      await runtime?.close()
    } finally {
      await server?.close()
      await rm(options.home.address, { force: true }).finally(() => lock?.release())
    }
  }

  try {
    const { openRuntime, openSourcePort, serveInside, startServer } =
      await import('./owner-parts.ts')
    const opened = (runtime = await openRuntime({
      home: options.home,
      desktopApp: options.desktopApp,
      serveInside,
      openSourcePort,
    }))
    const started = (server = await startServer(runtime, options.ports ?? [0]))
    const address = await publish(server, options)
    if (options.stay === 'lasting') runtime.startUpkeep()

    return {
      runtime,
      address,
      close: () => (closing ??= close()),
      async closeWhenIdle() {
        do {
          await started.answered()
          await opened.idle()
        } while (started.isAnswering())
        // Nothing may be awaited between that check and `stopTaking`.
        await (closing ??= close())
      },
    }
  } catch (error) {
    await close()
    throw toCroftError(error)
  }
}

async function publish(
  { url, token }: Server,
  { home, stay, isKeeper }: OwnOptions,
): Promise<Address> {
  const address = { url, pid: process.pid, token, stay, isKeeper }
  try {
    await writeAddress(home, address)
  } catch (error) {
    // On a full disk people must still be able to read their notes, if from one process only.
    if (toCroftError(error).code !== 'disk_full') throw error
    process.stderr.write('croft: The disk is full, so other commands cannot reach this one.\n')
  }
  return address
}
