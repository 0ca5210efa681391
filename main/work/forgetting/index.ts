import type { Handlers } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import type { Checkup } from '../../contract/index.ts'
import { createErasures, type ForgettingNeeds } from './erasures.ts'

export interface Forgetting extends Lifecycle {
  handlers: Handlers<`forgetting.${string}`>
}

const unfinished: Checkup = {
  subject: 'Erasure',
  status: 'failed',
  detail: 'A note is not wholly erased yet. The cause is in croft.log.',
  remedy: 'Mend that, and start Croft again.',
}

export function createForgetting(needs: ForgettingNeeds): Forgetting {
  const { door, store } = needs
  const erasures = createErasures(needs)

  return {
    handlers: {
      'forgetting.list': ({ vault }, caller) => ({
        forgotten: door.forgetting.list(caller, vault),
      }),
      'forgetting.allow'({ vault, id }, caller) {
        door.forgetting.allow(caller, vault, id)
        return {}
      },
      'forgetting.preview': ({ id }, caller) => erasures.preview(caller, id),
      'forgetting.erase': ({ id, confirmation }, caller) =>
        erasures.erase(caller, id, confirmation),
    },

    recover: () => erasures.finishAll(),
    check: () => Promise.resolve(store.get('SELECT 1 FROM note_erasures') ? [unfinished] : []),
    close: () => erasures.close(),
  }
}
