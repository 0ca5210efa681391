import type { Log } from '../../../base/log.ts'
import { CroftError } from '../../../contract/index.ts'
import type { Keychain } from './keychain.ts'
import type { SecretsFile } from './secrets-file.ts'

export type SecretStorage = 'keychain' | 'file'

export interface KeptSecret {
  entry: string
  storage: SecretStorage
  /** The name of what it belongs to, for messages. */
  owner: string
}

/** Keeps secrets in the keychain and, where that cannot be done, in the secrets file. */
export interface SecretStore {
  /** Null where it has gone missing. */
  read(kept: KeptSecret, signal?: AbortSignal): Promise<string | null>
  /** Says where the secret went. */
  write(entry: string, secret: string): Promise<SecretStorage>
  remove(kept: KeptSecret): Promise<void>
}

export function createSecretStore(parts: {
  file: SecretsFile
  keychain: Keychain | null
  log: Log
}): SecretStore {
  const { file, keychain, log } = parts
  // Asking the keychain costs a process, and on some systems a prompt.
  const remembered = new Map<string, string>()

  function requireKeychain(owner: string): Keychain {
    if (keychain) return keychain
    throw new CroftError(
      'keychain_unavailable',
      `The key of "${owner}" is in the keychain, which CROFT_KEYCHAIN=off has switched off.`,
      { remedy: 'Unset CROFT_KEYCHAIN, or enter the key again.' },
    )
  }

  return {
    async read({ entry, storage, owner }, signal) {
      if (storage === 'file') return file.read(entry)

      const secret = remembered.get(entry) ?? (await requireKeychain(owner).read(entry, signal))
      // A secret that was written during the wait is the newer one.
      if (secret !== null && !remembered.has(entry)) remembered.set(entry, secret)
      return secret
    },

    async write(entry, secret) {
      if (keychain) {
        try {
          await keychain.write(entry, secret)
          remembered.set(entry, secret)
          return 'keychain'
        } catch (error) {
          log.failure('keeping a key in the keychain, so it goes to the secrets file', error)
        }
      }

      await file.write(entry, secret)
      return 'file'
    },

    async remove({ entry, storage, owner }) {
      remembered.delete(entry)
      await (storage === 'file' ? file : requireKeychain(owner)).remove(entry)
    },
  }
}
