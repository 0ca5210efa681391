import { createPrivateKey, generateKeyPairSync } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { makeFolder, replaceFile } from '../../base/durable-files.ts'
import { isMissing, messageOf, unlessMissing } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { badgeOf, createSigner, publicKeyOf, type Signer } from '../../base/signatures.ts'
import { CroftError } from '../../contract/index.ts'
import type { Signing } from '../vault/index.ts'

/** One Ed25519 key for the machine and one for each agent. A null agent stands for the machine. */
export interface Keys extends Signing {
  has(agentId: string | null): boolean
  badge(agentId: string | null): string
  /** Writes a new private key. It takes effect when the returned function records it. */
  generate(agentId: string | null): Promise<() => void>
  /** Deletes an agent's private keys. The public ones stay, to verify what it signed. */
  destroy(agentId: string): Promise<void>
}

const machine = 'machine'

export function createKeys({ store, home, clock }: Foundation): Keys {
  const newestKey = 'SELECT public_key AS key FROM public_keys WHERE holder = ? ORDER BY id DESC'
  const currentKey = (agentId: string | null) =>
    store.one<{ key: string }>(newestKey, agentId ?? machine).key
  const fileOf = (agentId: string | null, publicKey: string) =>
    join(home.keys, `${agentId ?? machine}-${badgeOf(publicKey)}.pem`)
  // Parsing a key takes longer than signing with it. The file is still read each time.
  const signers = new Map<string, { pem: string; signer: Signer }>()

  function load(file: string, publicKey: string): Signer {
    const pem = readFileSync(file, 'latin1')
    const cached = signers.get(file)
    if (cached?.pem === pem) return cached.signer

    const privateKey = createPrivateKey(pem)
    if (publicKeyOf(privateKey) !== publicKey) throw new Error('it is not the key on record')
    const signer = createSigner(privateKey)
    signers.set(file, { pem, signer })
    return signer
  }

  function damaged(agentId: string | null, cause: unknown): CroftError {
    const agent = store.get<{ name: string }>('SELECT name FROM agents WHERE id = ?', agentId)
    const whose = `${agent?.name ?? 'This machine'}'s key`
    const fault = isMissing(cause) ? 'is missing' : `is damaged (${messageOf(cause)})`
    return new CroftError('key_damaged', `${whose} ${fault}.`, {
      remedy:
        "Put the home's keys folder back from a backup, or replace the key: in the agent's settings, or with croft call keys.replace.",
      cause,
    })
  }

  return {
    has: (agentId) => store.get(newestKey, agentId ?? machine) !== undefined,
    badge: (agentId) => badgeOf(currentKey(agentId)),

    signerOf(agentId) {
      const publicKey = currentKey(agentId)
      try {
        return load(fileOf(agentId, publicKey), publicKey)
      } catch (cause) {
        throw damaged(agentId, cause)
      }
    },

    publicKeys: () =>
      store.all(
        'SELECT nullif(holder, ?) AS agentId, public_key AS publicKey FROM public_keys',
        machine,
      ),

    async destroy(agentId) {
      const names = (await unlessMissing(readdir(home.keys))) ?? []
      for (const name of names.filter((each) => each.startsWith(`${agentId}-`))) {
        signers.delete(join(home.keys, name))
        await rm(join(home.keys, name), { force: true })
      }
    },

    async generate(agentId) {
      const { privateKey } = generateKeyPairSync('ed25519')
      const publicKey = publicKeyOf(privateKey)
      const pem = privateKey.export({ type: 'pkcs8', format: 'pem' })
      await makeFolder(home.keys, 0o700)
      await replaceFile(fileOf(agentId, publicKey), pem, { mode: 0o600 })

      const sql = 'INSERT INTO public_keys (holder, public_key, created_at) VALUES (?, ?, ?)'
      return () => void store.run(sql, agentId ?? machine, publicKey, clock.now().toISOString())
    },
  }
}
