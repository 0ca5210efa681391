import { setImmediate } from 'node:timers/promises'
import { type Caller, type Handlers, notSignedIn, type Visitor } from '../../base/caller.ts'
import { parseInput, toCroftError } from '../../base/failures.ts'
import type { Log } from '../../base/log.ts'
import { excerpt } from '../../base/text.ts'
import { createUnderWay } from '../../base/under-way.ts'
import {
  type Access,
  CroftError,
  type Envelope,
  isAdult,
  isMethodName,
  type MethodName,
  methods,
} from '../../contract/index.ts'
import type { Sessions } from './sessions.ts'

export interface Dispatcher {
  call: (caller: Visitor, method: string, input: unknown) => Promise<Envelope>
  /** Refuses calls from now on, and resolves when those under way have been answered. */
  close(): Promise<void>
}

/** Throws if rules beyond the method's access, such as a child's, keep this caller from the call. */
type Admit = (caller: Caller, method: MethodName, input: unknown) => void

/** These may end the very token that they are called with, and are answered all the same. */
const mayEndOwnToken = new Set<string>([
  'people.signOut',
  'people.setPasscode',
  'people.recover',
  'people.remove',
])

export function createDispatcher(
  handlers: Handlers,
  log: Log,
  admit: Admit,
  sessions: Sessions,
): Dispatcher {
  const underWay = createUnderWay()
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
    const run = async () => handlers[name](parsed as never, caller as Caller)
    if (!caller.person) return run()

    sessions.require(caller)
    refuseForgedAuthor(caller, input)
    admit(caller, name, parsed)
    return mayEndOwnToken.has(name) ? run() : sessions.whileLive(caller, underWay.track(run()))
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
    call: (caller, name, input) => underWay.track(answer(caller, name, input)),
    async close() {
      isClosed = true
      await underWay.idle()
    },
  }
}

/** No method reads the field. It is refused so that its sender does not believe that it worked. */
function refuseForgedAuthor({ person, agent }: Caller, input: unknown): void {
  const { author } = Object(input) as { author?: unknown }
  if (author === undefined || author === (agent ?? person).name) return

  throw new CroftError('forbidden', 'A change is made under the name of whoever calls.', {
    remedy: 'Leave out "author".',
  })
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
