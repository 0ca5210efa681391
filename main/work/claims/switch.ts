import type { Foundation } from '../../base/foundation.ts'
import { CroftError, type Output } from '../../contract/index.ts'

/** The one place that decides whether there are claims. */
export interface ClaimsSwitch {
  status(): Output<'claims.status'>
  set(on: boolean): void
}

export function createSwitch({ store, events }: Foundation): ClaimsSwitch {
  const forced = forcedBy(process.env.CROFT_CLAIMS)
  const stored = () =>
    store.one<{ isOn: number }>('SELECT is_on AS isOn FROM claims_switch').isOn === 1

  return {
    status: () =>
      forced === undefined
        ? { on: stored(), decidedBy: 'setting' }
        : { on: forced, decidedBy: 'environment' },

    set(on) {
      if (forced !== undefined) {
        throw new CroftError('read_only', 'CROFT_CLAIMS decides that while it is set.', {
          remedy: 'Start Croft without it.',
        })
      }
      store.transaction(() => {
        store.run('UPDATE claims_switch SET is_on = ?', Number(on))
        events.record(null, { type: 'claims.switched' })
      })
    },
  }
}

function forcedBy(value: string | undefined): boolean | undefined {
  if (!value) return undefined
  if (/^(1|true|on|yes)$/i.test(value)) return true
  if (/^(0|false|off|no)$/i.test(value)) return false
  throw new CroftError('invalid_input', 'CROFT_CLAIMS must be 1 or 0.')
}
