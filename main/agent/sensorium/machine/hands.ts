import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { findIn, runErrand } from '../../../guards/wall/index.ts'
import { commands, type Order } from './commands.ts'
import type { Drive, Hands, MachineAct } from './machine.ts'

interface Surroundings {
  platform: NodeJS.Platform
  env: NodeJS.ProcessEnv
  /** Never the PATH, on which an agent may have put something. */
  folders: string[]
}

const patienceMs = 20_000
/** A request to stay awake that is refused is refused at once. */
const refusalMs = 500
const noOrder: Order = { seconds: 0, drive: { device: '', label: '', mount: '' } }

function here(): Surroundings {
  const { platform, env } = process
  const folders =
    platform === 'win32'
      ? [join(env.SystemRoot ?? 'C:\\Windows', 'System32')]
      : ['/usr/bin', '/bin', '/usr/sbin', '/run/current-system/sw/bin']
  return { platform, env, folders }
}

export function createHands({ platform, env, folders }: Surroundings = here()): Hands {
  let awake = new AbortController()

  function cannot(act: MachineAct): string | undefined {
    const program = commands[platform]?.[act].program
    if (program === undefined) return `Croft knows no way to do that on ${platform}.`
    if (program === 'xset' && (!env.DISPLAY || env.WAYLAND_DISPLAY))
      return 'That takes an X11 session, and Croft is not in one.'
    return findIn(folders, program) ? undefined : `This computer has no ${basename(program)}.`
  }

  async function run(act: MachineAct, given: Partial<Order>, signal?: AbortSignal): Promise<void> {
    const [command, order] = [commands[platform]?.[act], { ...noOrder, ...given }]
    const file = command && findIn(folders, command.program)
    if (!file) throw new CroftError('unsupported', cannot(act) ?? 'That cannot be done here.')

    for (const args of command.runs(order)) {
      const launch = { file, args, cwd: folders[0] ?? '/', env: env as Record<string, string> }
      const { status, complaint } = await runErrand(
        launch,
        patienceMs + order.seconds * 1000,
        signal,
      )
      if (status === 0) continue
      const said =
        excerpt(complaint, 300) || (status === null ? 'it took too long' : `status ${status}`)
      throw new CroftError('command_failed', `${basename(file)} refused: ${said}`)
    }
  }

  return {
    cannot,
    screenOff: () => run('screen_off', {}),
    suspend: () => run('suspend', {}),
    eject: (drive) => run('eject', { drive }),
    close: () => awake.abort(),

    async keepAwake(minutes) {
      awake.abort()
      awake = new AbortController()
      if (minutes === 0) return
      const holding = run('keep_awake', { seconds: minutes * 60 }, awake.signal)
      await Promise.race([holding, sleep(refusalMs)])
    },

    async drives(): Promise<Drive[]> {
      const devices = await (await import('systeminformation/block-devices')).blockDevices()
      return devices
        .filter(({ removable, mount }) => removable && mount)
        .map(({ name, label, mount }) => ({
          device: platform === 'linux' ? `/dev/${name}` : name,
          label: label || basename(mount),
          mount,
        }))
    },
  }
}
