import { setImmediate } from 'node:timers/promises'
import { type Caller, type Handlers, notSignedIn, type Visitor } from '../../base/caller.ts'
import { parseInput, toCroftError } from '../../base/failures.ts'
import type { Log } from '../../base/log.ts'
import { excerpt } from '../../base/text.ts'
import {
  type Access,
  CroftError,
  type Envelope,
  isAdult,
  isMethodName,
  type MethodName,
  methods,
} from '../../contract/index.ts'

export interface Dispatcher {
  call: (caller: Visitor, method: string, input: unknown) => Promise<Envelope>
  /** Refuses calls from now on, and resolves when those under way have been answered. */
  close(): Promise<void>
}

/** Throws if rules beyond the method's access, such as a child's, keep this caller from the call. */
type Admit = (caller: Caller, method: MethodName, input: unknown) => void

export function createDispatcher(handlers: Handlers, log: Log, admit: Admit): Dispatcher {
  const underWay = new Set<Promise<Envelope>>()
  let isClosed = false

  async function handle(caller: Visitor, name: string, input: unknown): Promise<unknown> {
    if (isClosed)
      throw new CroftError('runtime_unavailable', 'Croft is closing, so nothing was done.')
    if (!isMethodName(name)) {
      throw new CroftError('not_found', `There is no method "${excerpt(name, 60)}".`)
    }

    const method = methods[name]
    refuseUnlessAllowed(caller, name, method.access)
    const parsed = parseInput<unknown>(method.input, input === undefined ? {} : input, name)

    // A listener may call from inside an event. The change that it heard of ends first.
    await setImmediate()
    if (caller.person) admit(caller, name, parsed)
    return handlers[name](parsed as never, caller as Caller)
  }

  async function answer(caller: Visitor, name: string, input: unknown): Promise<Envelope> {
    try {
      return { ok: true, value: await handle(caller, name, input) }
    } catch (cause) {
      const error = toCroftError(cause)
      if (error.code === 'internal') log.failure(`answering ${name}`, error)
      return { ok: false, error: error.toJSON() }
    }
  }

  return {
    async call(caller, name, input) {
      const answering = answer(caller, name, input)
      underWay.add(answering)
      const envelope = await answering
      underWay.delete(answering)
      return envelope
    },
    async close() {
      isClosed = true
      await Promise.all(underWay)
    },
  }
}

function refuseUnlessAllowed(caller: Visitor, what: string, access: Access): void {
  if (!caller.person) {
    if (access !== 'anyone') throw notSignedIn()
  } else if (caller.agent) {
    if (access !== 'agent') throw notForAgents(what)
  } else if (access === 'owner' && caller.person.role !== 'owner') {
    throw new CroftError('forbidden', `${what} is for the household's owner.`)
  } else if (access === 'adult' && !isAdult(caller.person.role)) {
    throw new CroftError('forbidden', `${what} is for the household's adults.`)
  }
}

export function notForAgents(what: string): CroftError {
  return new CroftError('forbidden', `${what} is for people, not agents.`)
}
