import { once } from 'node:events'
import { createServer } from 'node:net'
import { basename, dirname, join } from 'node:path'
import { shellQuoted } from '../../base/text.ts'
import { sortVariables } from './environment.ts'
import type { Loopback } from './loopback.ts'
import { realPathOf } from './places.ts'
import type { Plan, Sandbox } from './sandbox.ts'

/** Seatbelt starts from everything being readable, so here the private places have to be named. */
const everybodys = [
  '/Users',
  '/Volumes',
  '/private/tmp',
  '/private/var/tmp',
  '/private/var/folders',
]
const devices = ['/dev/null', '/dev/tty', '/dev/stdout', '/dev/stderr']

/** macOS has one loopback for all. A rule keeps each process to its own agent's proxy. */
const sharedLoopback: Loopback = {
  entrance: [],
  isOwn: false,
  isAlive: () => true,
  close: () => Promise.resolve(),
  listen: (endpoints) =>
    Promise.all(
      endpoints.map(async (endpoint) => {
        const server = createServer()
        await once(server.listen(endpoint), 'listening')
        return server
      }),
    ),
}

export async function findSeatbelt(): Promise<Sandbox> {
  // The library's public manager is one for the whole process, with one proxy for every agent.
  const { wrapCommandWithSandboxMacOS } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js')

  function lineFor({ command, view, quarters, network, onTerminal }: Plan): string {
    const inReality = (path: string) => join(realPathOf(dirname(path)) ?? '', basename(path))
    const [tmp, hatch] = [inReality(quarters.tmp), inReality(quarters.hatch)]
    const letIn = [...view.readable, ...view.writable].flatMap(({ path, links }) => [
      path,
      ...links.map((link) => link.path),
    ])

    return wrapCommandWithSandboxMacOS({
      // The library sets these for a network and a /tmp that are not the ones here.
      command: `TMPDIR=${shellQuoted(tmp)} NO_PROXY= no_proxy= exec ${command.map(shellQuoted).join(' ')}`,
      binShell: '/bin/sh',
      allowPty: onTerminal,
      allowGitConfig: true,
      needsNetworkRestriction: true,
      httpProxyPort: network?.proxy.port,
      allowUnixSockets: [join(hatch, 'socket')],
      readConfig: {
        denyOnly: everybodys,
        literalDenyOnly: view.covered,
        literalAllowWithinDeny: [...letIn, tmp, hatch],
      },
      writeConfig: {
        allowOnly: devices,
        literalAllowOnly: [...view.writable.map(({ path }) => path), tmp],
        denyWithinAllow: [],
        literalDenyWithinAllow: view.frozen,
      },
    })
  }

  return {
    name: 'Seatbelt',
    seenInside: (quarters) => quarters,
    openLoopback: () => Promise.resolve(sharedLoopback),
    wrap(plan) {
      const { inert, active } = sortVariables(plan.environment)
      const settings = Object.entries(active).map((pair) => pair.join('='))
      const command =
        settings.length > 0 ? ['/usr/bin/env', ...settings, ...plan.command] : plan.command
      // The line begins with a bare `env`, which must not be looked for on the agent's PATH.
      const line = `exec /usr/bin/${lineFor({ ...plan, command })}`
      return Promise.resolve({ file: '/bin/sh', args: ['-c', line], cwd: plan.cwd, env: inert })
    },
  }
}
