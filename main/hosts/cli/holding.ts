import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { getCompileCacheDir } from 'node:module'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { findHome } from '../../base/home/index.ts'
import { socketToCroft } from '../../base/inside-the-wall.ts'
import { type Connection, findOwner } from '../connection/index.ts'
import { connected } from './connected.ts'
import { command } from './define.ts'

/** How long a short command gets to leave the home, before it is made to stay. */
const waitForCommandMs = 3000
/** A keeper that nobody else holds is gone well within this. */
const waitForKeeperMs = 500
const pollMs = 40

/**
 * Like `connected`, for a job that runs a program inside the wall, whose socket and proxy live in
 * the home's owner. Were this process the owner, it could not end before every later such job had.
 * So where no Croft runs, a keeper is started, which leaves with the last of them.
 */
export async function holding(job: (connection: Connection) => Promise<void>): Promise<void> {
  const dismissKeeper = socketToCroft() || (await willOwnerStay()) ? undefined : await startKeeper()
  try {
    await connected({}, async (connection) => {
      await connection.hold()
      await job(connection)
    })
  } finally {
    await dismissKeeper?.()
  }
}

export const keep = command({
  usage: 'keep',
  summary: 'Own the home until stdin ends and no other command holds it',
  isHidden: true,
  run: () =>
    connected({ isKeeper: true }, async (connection) => {
      const deadline = performance.now() + waitForCommandMs
      let owner = await connection.settle(0)
      while (!stays(owner.address) && performance.now() < deadline) {
        await sleep(pollMs)
        owner = await connection.settle(0)
      }

      process.stdout.write('ready\n')
      if (owner.isOurs) await text(process.stdin)
    }),
})

function stays({ stay, isKeeper }: { stay: string; isKeeper?: boolean }): boolean {
  return stay === 'lasting' || isKeeper === true
}

async function willOwnerStay(): Promise<boolean> {
  const owner = await findOwner(findHome())
  owner?.hangUp()
  return owner !== undefined && stays(owner.address)
}

/** If it cannot open the home, the job's own attempt will say why. */
async function startKeeper(): Promise<() => Promise<unknown>> {
  // The folder in use is a subfolder, for this version of Node, of the one that was asked for.
  const compiled = getCompileCacheDir()
  const keeper = spawn(process.execPath, [...process.execArgv, process.argv[1] ?? '', 'keep'], {
    env: { ...process.env, NODE_COMPILE_CACHE: compiled && dirname(compiled) },
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  const ended = once(keeper, 'exit')
  await Promise.race([once(keeper.stdout, 'data'), ended])

  return () => {
    keeper.stdin.destroy()
    return Promise.race([ended, sleep(waitForKeeperMs)])
  }
}
