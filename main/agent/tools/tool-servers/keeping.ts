import { z } from 'zod'
import { newId } from '../../../base/ids.ts'
import { parseJsonAs } from '../../../base/json.ts'
import type { Log } from '../../../base/log.ts'
import { CroftError } from '../../../contract/index.ts'
import type { KeptSecret, SecretStore } from '../../../models/index.ts'
import type { Sealed } from './config/sealing.ts'
import type { Secrets } from './definition.ts'
import type { Setup } from './records.ts'

/** Keeps all the secrets of a server as one entry, beside the API keys. */
export interface Keeping {
  keep(name: string, sealed: Sealed): Promise<Setup>
  secretsOf(setup: Setup): Promise<Secrets>
  remove(setup: Setup): Promise<void>
  /** Removes secrets that no server points to. A failure is logged, as it changes no outcome. */
  discardStray(setup: Setup): Promise<void>
}

const entryOf = (revision: string) => `tool-server:${revision}`

export function keptOf({ name, revision, secretStorage }: Setup): KeptSecret | null {
  return secretStorage && { entry: entryOf(revision), storage: secretStorage, owner: name }
}

export function createKeeping(store: SecretStore, log: Log): Keeping {
  async function remove(setup: Setup): Promise<void> {
    const kept = keptOf(setup)
    if (kept) await store.remove(kept)
  }

  return {
    async keep(name, { definition, secrets }) {
      const revision = newId()
      const hasAny = Object.keys(secrets).length > 0
      const secretStorage = hasAny
        ? await store.write(entryOf(revision), JSON.stringify(secrets))
        : null
      return { name, definition, revision, secretStorage }
    },

    async secretsOf(setup) {
      const kept = keptOf(setup)
      if (!kept) return {}

      const secrets = parseJsonAs(z.record(z.string(), z.string()), (await store.read(kept)) ?? '')
      if (secrets) return secrets
      throw new CroftError(
        'key_damaged',
        `The secrets of "${setup.name}" are missing or damaged.`,
        {
          remedy: 'Edit the server, and enter them again.',
        },
      )
    },

    remove,
    discardStray: (setup) =>
      remove(setup).catch((error: unknown) => log.failure('deleting unused secrets', error)),
  }
}
