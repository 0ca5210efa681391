import type { Log } from '../../../base/log.ts'
import { CroftError, type ServerProvider } from '../../../contract/index.ts'
import { originOf } from '../http/addresses.ts'
import { headerText } from './pasted-keys.ts'
import type { KeptSecret, SecretStore } from './secret-store.ts'

type KeyHolder = Pick<ServerProvider, 'id' | 'baseUrl'>

export interface ApiKeys {
  /** Null only for a provider that has no key. A key that has gone missing is a failure. */
  read(provider: ServerProvider, signal?: AbortSignal): Promise<string | null>
  /** Says where the key went. */
  write(provider: KeyHolder, key: string): Promise<'keychain' | 'file'>
  remove(provider: ServerProvider): Promise<void>
  /** Removes a key that no provider points to. A failure is logged, as it changes no outcome. */
  discardStray(provider: ServerProvider): Promise<void>
}

/**
 * A provider's id is random, so an entry belongs to one home and still follows it when it moves.
 * With the origin in the name, no crash or race can pair a key with another host.
 */
function entryOf(provider: KeyHolder): string {
  return `${provider.id}@${originOf(provider)}`
}

export function keptKeyOf(
  provider: KeyHolder & Pick<ServerProvider, 'keyStorage' | 'name'>,
): KeptSecret | null {
  const { keyStorage: storage, name: owner } = provider
  return storage && { entry: entryOf(provider), storage, owner }
}

export function createApiKeys(secrets: SecretStore, log: Log): ApiKeys {
  async function remove(provider: ServerProvider): Promise<void> {
    const kept = keptKeyOf(provider)
    if (kept) await secrets.remove(kept)
  }

  return {
    async read(provider, signal) {
      const kept = keptKeyOf(provider)
      if (!kept) return null

      const key = await secrets.read(kept, signal)
      if (key !== null && headerText.test(key)) return key

      const place = provider.keyStorage === 'file' ? 'the secrets file' : 'the keychain'
      const fault = key === null ? 'missing from' : 'damaged in'
      throw new CroftError('key_damaged', `The key of "${provider.name}" is ${fault} ${place}.`, {
        remedy: 'Give the provider its API key again.',
      })
    },

    write: (provider, key) => secrets.write(entryOf(provider), key),
    remove,
    discardStray: (provider) =>
      remove(provider).catch((error: unknown) => log.failure('deleting an unused key', error)),
  }
}
