import type { Caller, Visitor } from '../../base/caller.ts'
import type { Clock } from '../../base/clock.ts'
import { newSecret } from '../../base/ids.ts'
import { CroftError } from '../../contract/index.ts'

const lifeMs = 10 * 60_000

/** A link stays in shell and browser histories, so it holds a code that is soon worth nothing. */
export interface LinkCodes {
  issue(caller: Visitor): string
  /** Whose code it was. It works once, and no longer than the token that it was asked with. */
  redeem(code: string): Visitor
}

export function createLinkCodes(clock: Clock, isLive: (caller: Caller) => boolean): LinkCodes {
  const open = new Map<string, { caller: Visitor; expiresAt: number }>()

  function forgetExpired(): void {
    for (const [code, { expiresAt }] of open) {
      if (expiresAt <= clock.now().getTime()) open.delete(code)
    }
  }

  return {
    issue(caller) {
      forgetExpired()
      const code = newSecret()
      open.set(code, { caller, expiresAt: clock.now().getTime() + lifeMs })
      return code
    },
    redeem(code) {
      forgetExpired()
      const caller = open.get(code)?.caller
      open.delete(code)
      if (caller && (!caller.person || isLive(caller))) return caller

      throw new CroftError('unauthorized', 'This link has been used or has expired.', {
        remedy: 'Run croft open for a new one.',
      })
    },
  }
}
