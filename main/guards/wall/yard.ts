import type { Socket } from 'node:net'
import { join } from 'node:path'
import type { Caller } from '../../base/caller.ts'
import { messageOf } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { createQueue } from '../../base/queue.ts'
import { CroftError, type Refusal } from '../../contract/index.ts'
import type { Tokens } from '../../records/household/index.ts'
import type { Rules } from './addresses.ts'
import { createDialler, type Dialler } from './dialler.ts'
import { type Network, openNetwork } from './network.ts'
import { croftScript } from './own-program.ts'
import { createProxy } from './proxy.ts'
import { openHatch, type Quarters } from './quarters.ts'
import type { Sandbox } from './sandbox.ts'
import { type findToolchains, rememberToolchains } from './toolchains.ts'

/**
 * What all the processes of one agent, or of one person's own runs, share while Croft runs.
 * Each part opens when first needed.
 */
export interface Yard {
  /** Opens the hatch. Resolves with the folder on the PATH and the socket, as that process sees them. */
  hatchFor(quarters: Quarters, sandbox?: Sandbox): Promise<{ bin: string; socket: string }>
  network(sandbox: Sandbox): Promise<Network>
  /** For the requests that Croft itself makes on their behalf. */
  reach: Dialler['reach']
  /** For the web pages that an agent fetches. */
  pages: Dialler
  toolchains: typeof findToolchains
  /** Newest first. */
  refusals(): Refusal[]
  close(): Promise<void>
}

export interface YardNeeds extends Foundation {
  caller: Caller
  tokens: Tokens
  rules: () => Rules
  /** What `reach` goes by. */
  requestRules: () => Rules
  pageRules: () => Rules
  ownPorts: ReadonlySet<number>
  onConnection: (socket: Socket, token: string) => void
}

const refusalsKept = 20
const announceAfterMs = 250

export function createYard(needs: YardNeeds): Yard {
  const { caller, events, rules, log } = needs
  const refusals = new Map<string, Refusal>()
  const changes = createQueue()
  const dialler = createDialler({ ...needs, rules: needs.requestRules, onRefusal })
  const pages = createDialler({ ...needs, rules: needs.pageRules, onRefusal })
  let closeHatch: (() => Promise<void>) | undefined
  let network: Network | undefined
  let announcing: NodeJS.Timeout | undefined

  function onRefusal(host: string, reason: string): void {
    const count = (refusals.get(host)?.count ?? 0) + 1
    refusals.delete(host)
    refusals.set(host, { host, reason, count, at: needs.clock.now().toISOString() })
    for (const old of [...refusals.keys()].slice(0, -refusalsKept)) refusals.delete(old)

    announcing ??= setTimeout(() => {
      announcing = undefined
      events.announce(caller.person.id, { type: 'wall.changed' })
    }, announceAfterMs).unref()
  }

  async function hatchFor(quarters: Quarters, sandbox?: Sandbox) {
    closeHatch ??= await serve(quarters, needs.tokens.issue(caller, 'passing'))
    const { hatch } = sandbox?.seenInside(quarters) ?? quarters
    return { bin: join(hatch, 'bin'), socket: join(hatch, 'socket') }
  }

  function serve(quarters: Quarters, token: string) {
    const onConnection = (socket: Socket) => needs.onConnection(socket, token)
    return openHatch(quarters.hatch, { token, script: croftScript(), onConnection })
  }

  async function networkIn(sandbox: Sandbox): Promise<Network> {
    if (!network?.loopback.isAlive()) {
      await network?.close()
      const loopback = await sandbox.openLoopback()
      const proxy = createProxy({ ...needs, onRefusal })
      network = await openNetwork({ loopback, proxy, rules, onRefusal }).catch(
        async (error: unknown) => {
          await loopback.close()
          throw error
        },
      )
      await network.review()
    }
    await network.settled()
    return network
  }

  const unsubscribe = events.subscribe(caller.person.id, ({ type }) => {
    if (type !== 'agents.changed' && type !== 'children.changed') return
    dialler.review()
    pages.review()
    network?.review().catch((error: unknown) => log.failure('opening a private host', error))
  })

  return {
    hatchFor: (quarters, sandbox) => changes.run(() => hatchFor(quarters, sandbox)),
    reach: dialler.reach,
    pages,
    network: (sandbox) => changes.run(() => networkIn(sandbox).catch(explainNetwork)),
    toolchains: rememberToolchains(),
    refusals: () => [...refusals.values()].reverse(),
    async close() {
      unsubscribe()
      dialler.close()
      pages.close()
      await changes.drained()
      await Promise.all([network?.close(), closeHatch?.()])
      clearTimeout(announcing)
    },
  }
}

function explainNetwork(cause: unknown): never {
  const message = `The wall's network could not be set up, so nothing was run: ${messageOf(cause)}.`
  throw new CroftError('no_wall', message, { remedy: 'Run croft doctor.', cause })
}
