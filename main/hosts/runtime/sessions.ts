import { type Caller, invalidToken } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { CroftEvent } from '../../contract/index.ts'
import type { Tokens } from '../../records/household/index.ts'

type Listener = (event: CroftEvent) => void

/** Ends what outlasts the moment when its caller was identified: streams, and calls that wait. */
export interface Sessions {
  /** Refuses a caller whose token has ended. */
  require(caller: Caller): void
  /** The job's outcome, or `unauthorized` as soon as the caller's token ends. The job goes on. */
  whileLive<Value>(caller: Caller, job: Promise<Value>): Promise<Value>
  /** Delivers events until the caller's token ends, and then calls `onEnd`. */
  subscribe(caller: Caller, listener: Listener, after?: number, onEnd?: () => void): () => void
  close(): void
}

/** Nothing announces an expiry. No event or reply waits for this: each is checked as it leaves. */
export const expiryCheckMs = 5000

const mayEndTokens = new Set<CroftEvent['type']>([
  'sessions.changed',
  'tokens.changed',
  'people.changed',
  'agents.changed',
])

export function createSessions({ events, tokens, log }: Foundation & { tokens: Tokens }): Sessions {
  const checks = new Set<() => void>()
  const timer = setInterval(() => checks.forEach((check) => check()), expiryCheckMs).unref()

  function require(caller: Caller): void {
    if (!tokens.isLive(caller)) throw invalidToken()
  }

  function isKnownToBeLive(caller: Caller): boolean {
    try {
      return tokens.isLive(caller)
    } catch (error) {
      log.failure('checking a token', error)
      return false
    }
  }

  function watch(caller: Caller, onEnd: () => void) {
    const unsubscribe = events.subscribe(caller.person.id, ({ type }) => {
      if (mayEndTokens.has(type)) check()
    })

    function stop(): void {
      checks.delete(check)
      unsubscribe()
    }

    /** Whether it still holds. */
    function check(): boolean {
      if (!checks.has(check)) return false
      if (isKnownToBeLive(caller)) return true
      stop()
      onEnd()
      return false
    }

    checks.add(check)
    return { check, stop }
  }

  return {
    require,

    async whileLive(caller, job) {
      const ended = Promise.withResolvers<never>()
      const { stop } = watch(caller, () => ended.reject(invalidToken()))
      try {
        return await Promise.race([job, ended.promise])
      } finally {
        stop()
        require(caller)
      }
    },

    subscribe(caller, listener, after, onEnd) {
      require(caller)
      // The replay comes at once, and so needs no check beyond that one.
      let holds = () => true
      const deliver: Listener = (event) => (holds() ? listener(event) : undefined)
      const unsubscribe = events.subscribe(caller.person.id, deliver, after)

      const { check, stop } = watch(caller, () => {
        unsubscribe()
        onEnd?.()
      })
      holds = check
      return () => {
        stop()
        unsubscribe()
      }
    },

    close() {
      clearInterval(timer)
      checks.clear()
    },
  }
}
