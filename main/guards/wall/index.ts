import { existsSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { AgentCaller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { agentHomeOf } from '../../base/home/index.ts'
import type { Launch } from '../../contract/index.ts'
import type { Agents, Tokens } from '../../records/household/index.ts'
import type { Door } from '../../records/vault/index.ts'
import type { Actor } from '../pipeline/index.ts'
import type { Program, Wall } from './wall.ts'

export type { Program, Wall } from './wall.ts'

export interface WallNeeds extends Foundation {
  door: Door
  agents: Agents
  tokens: Tokens
  actorOf: (caller: AgentCaller) => Actor
}

export function createWall({ home }: WallNeeds): Wall {
  const { PATH = '' } = process.env
  const state = () => Promise.resolve({ stands: true, detail: 'bubblewrap' })

  function leaveOpen({ agent }: Actor, { command, cwd, environment }: Program): Launch {
    const HOME = agentHomeOf(home, agent)
    mkdirSync(HOME, { recursive: true })
    const [file = '', ...args] = command
    return { file, args, cwd: cwd ?? agent.workspace, env: { PATH, HOME, ...environment } }
  }

  return {
    handlers: { 'wall.status': state },
    state,
    leaveOpen: (actor, program) => Promise.resolve(leaveOpen(actor, program)),
    enclose(actor, program) {
      const open = leaveOpen(actor, program)
      const writable = [actor.agent.workspace, agentHomeOf(home, actor.agent)]
      const args = [
        ...'--ro-bind / / --dev /dev --proc /proc --unshare-pid --unshare-net'.split(' '),
        ...['--die-with-parent', '--cap-drop', 'ALL', '--tmpfs', home.root],
        ...[...writable, ...actor.folders.map(({ path }) => path)].flatMap((at) => [
          '--bind',
          at,
          at,
        ]),
        ...['--remount-ro', home.root, '--', ...program.command],
      ]
      return Promise.resolve({ ...open, file: 'bwrap', args })
    },
    findProgram: (name) =>
      Promise.resolve(
        PATH.split(delimiter)
          .map((folder) => join(folder, name))
          .find(existsSync),
      ),
    check: () => Promise.resolve([]),
    close: () => Promise.resolve(),
  }
}
