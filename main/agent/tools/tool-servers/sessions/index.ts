import type { AgentCaller } from '../../../../base/caller.ts'
import { toCroftError } from '../../../../base/failures.ts'
import { CroftError } from '../../../../contract/index.ts'
import type { ActionOutput } from '../../../../guards/pipeline/index.ts'
import { serverWaits } from '../limits.ts'
import type { Server, ServerRecords } from '../records.ts'
import { outputOf } from '../results.ts'
import { open, type OpeningNeeds, refusalOf } from './opening.ts'
import type { Session } from './session.ts'

export { refusalOf } from './opening.ts'

export interface ToolCall {
  tool: string
  input: Record<string, unknown>
  signal: AbortSignal
}

/** At most one session for each server and agent, opened on demand. What each use shows is stored. */
export interface Sessions {
  list(server: Server, caller: AgentCaller | null): Promise<void>
  call(server: Server, caller: AgentCaller, call: ToolCall): Promise<ActionOutput>
  /** Resolves when the sessions of a server that has been removed have ended. */
  ended(server: Server): Promise<void>
  close(): Promise<void>
}

interface Slot {
  serverId: string
  session: Promise<Session>
  /** Set once it is open. */
  opened?: Session
  stop: AbortController
  uses: number
  idle?: NodeJS.Timeout
  /** Whether the server has announced a change that has not been asked for yet. */
  isStale: boolean
  relisting?: NodeJS.Timeout
}

export function createSessions(needs: OpeningNeeds, records: ServerRecords): Sessions {
  const slots = new Map<string, Slot>()
  const unfinished = new Map<Slot, Promise<unknown>>()
  let isClosed = false

  /** All that a session was opened under. It ends when any of this changes. */
  function termsOf({ id, personId }: Server, caller: AgentCaller | null): string {
    const server = records.of(personId).find((each) => each.id === id)
    if (!server || !caller) return server?.revision ?? ''

    const { agent, folders } = needs.actorOf(caller)
    const isGiven = records.holding(server, caller.agent.id) !== undefined
    const wall = server.definition.type === 'stdio' && [folders, agent.network, agent.privateHosts]
    return JSON.stringify([server.revision, isGiven, agent.localOnly, wall])
  }

  function openSlot(server: Server, caller: AgentCaller | null): Slot {
    const actor = caller && needs.actorOf(caller)
    const stop = new AbortController()
    const terms = termsOf(server, caller)

    const unsubscribe = needs.events.subscribe(server.personId, ({ type }) => {
      if (!/^(agents|folders|toolServers)\.changed$/.test(type)) return
      if (termsOf(server, caller) === terms) return
      stop.abort(stopped(`The tool server "${server.name}" was ended, as its settings changed.`))
    })

    const onListChanged = () => relist(server, slot)
    const session = open(needs, server, actor, { stop: stop.signal, onListChanged })
    const slot: Slot = { serverId: server.id, session, stop, uses: 0, isStale: false }

    // Whoever uses the slot hears of a failure to open it.
    const life = Promise.allSettled([session.then((opened) => (slot.opened = opened).ended)])
    const tidied = life.then(() => {
      stop.abort()
      unsubscribe()
      clearTimeout(slot.idle)
      clearTimeout(slot.relisting)
      unfinished.delete(slot)
    })
    unfinished.set(slot, tidied)
    return slot
  }

  async function list(server: Server, slot: Slot): Promise<void> {
    const session = await slot.session
    slot.isStale = false
    records.learn(server, { listing: await session.list(), failure: null })
  }

  /** However often a server announces a change, it is asked only now and then. */
  function relist(server: Server, slot: Slot): void {
    slot.isStale = true
    slot.relisting ??= setTimeout(() => {
      void listIfStale(server, slot).then(() => {
        slot.relisting = undefined
        if (slot.isStale && isLive(slot)) relist(server, slot)
      })
    }, serverWaits.relistMs)
  }

  /** Nobody waits for this list, so its failure is only stored. */
  async function listIfStale(server: Server, slot: Slot): Promise<void> {
    if (!slot.isStale || !isLive(slot)) return
    await list(server, slot).catch((error: unknown) => noteFailure(server, error))
  }

  function noteFailure(server: Server, cause: unknown): void {
    const error = toCroftError(cause)
    const wasStopped = error.code === 'interrupted' || (cause as Error).name === 'AbortError'
    if (isClosed || wasStopped) return
    records.learn(server, { failure: error.code === 'tool_failed' ? null : error.toJSON() })
  }

  async function use<Value>(
    server: Server,
    caller: AgentCaller | null,
    work: (slot: Slot) => Promise<Value>,
  ): Promise<Value> {
    if (isClosed) throw closing()
    const refusal = caller && refusalOf(server, needs.actorOf(caller).agent)
    if (refusal) throw refusal

    const key = `${server.id}/${caller?.agent.id ?? ''}`
    const earlier = slots.get(key)
    const slot = earlier && isLive(earlier) ? earlier : openSlot(server, caller)
    slots.set(key, slot)

    clearTimeout(slot.idle)
    slot.uses++
    try {
      return await work(slot)
    } catch (error) {
      if (!slot.opened) slot.stop.abort(error)
      noteFailure(server, error)
      throw error
    } finally {
      if (--slot.uses === 0) rest(server, caller, slot)
    }
  }

  /** A server that was only tested, for an agent that does not have it, is not left running. */
  function rest(server: Server, caller: AgentCaller | null, slot: Slot): void {
    if (!isLive(slot)) return

    const end = () => slot.stop.abort(stopped(`The tool server "${server.name}" was idle.`))
    if (caller && records.holding(server, caller.agent.id))
      slot.idle = setTimeout(end, serverWaits.idleMs)
    else end()
  }

  async function call(
    server: Server,
    slot: Slot,
    { tool, input, signal }: ToolCall,
  ): Promise<ActionOutput> {
    // A server that has just been started may be a newer one than that which was listed.
    if (!slot.opened) await list(server, slot)
    signal.throwIfAborted()

    const session = await slot.session
    const result = await session.call(tool, input, signal)
    records.learn(server, { failure: null })
    await listIfStale(server, slot)
    return outputOf(result, `${tool} of "${server.name}"`, session.censor)
  }

  return {
    list: (server, caller) => use(server, caller, (slot) => list(server, slot)),

    call: (server, caller, given) =>
      unlessAborted(given.signal, () => use(server, caller, (slot) => call(server, slot, given))),

    async ended({ id }) {
      for (const [key, { serverId }] of slots) if (serverId === id) slots.delete(key)
      for (const [{ serverId }, tidied] of [...unfinished]) if (serverId === id) await tidied
    },

    async close() {
      isClosed = true
      for (const slot of unfinished.keys()) slot.stop.abort(closing())
      await Promise.all(unfinished.values())
    },
  }
}

function isLive({ stop, opened }: Slot): boolean {
  return !stop.signal.aborted && !opened?.isOver()
}

function stopped(message: string): CroftError {
  return new CroftError('interrupted', message, {
    remedy: 'Check what the call did before trying it again.',
  })
}

function closing(): CroftError {
  return stopped('Croft is closing, so its tool servers were ended.')
}

/** A stop is answered at once, even while the server is still starting. */
async function unlessAborted<Value>(
  signal: AbortSignal,
  work: () => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted()

  const { promise, resolve, reject } = Promise.withResolvers<Value>()
  const onAbort = () => reject(signal.reason)
  signal.addEventListener('abort', onAbort)
  work().then(resolve, reject)
  return promise.finally(() => signal.removeEventListener('abort', onAbort))
}
