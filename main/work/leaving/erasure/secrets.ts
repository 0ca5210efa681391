import { storedServers } from '../../../agent/tools/index.ts'
import type { Caller } from '../../../base/caller.ts'
import { CroftError } from '../../../contract/index.ts'
import { keptKeyOf } from '../../../models/index.ts'
import type { HouseholdNeeds } from '../../needs.ts'

/**
 * Deletes a person's API keys, and removes their tool servers. A secret goes before the row that
 * says where it is, so a crash strands none. A keychain may be out of reach for good, and must not
 * keep all the rest from being erased: its refusal is returned.
 */
export async function eraseSecrets(
  needs: HouseholdNeeds,
  caller: Caller,
): Promise<CroftError | undefined> {
  const servers = storedServers(needs, caller.person.id)
  const providers = needs.store.all<Parameters<typeof keptKeyOf>[0]>(
    `SELECT id, name, base_url AS baseUrl, key_storage AS keyStorage FROM providers
     WHERE person_id = ?`,
    caller.person.id,
  )

  let refusal: CroftError | undefined
  async function attempt(step: () => unknown): Promise<void> {
    try {
      await step()
    } catch (error) {
      if (!(error instanceof CroftError) || error.code !== 'keychain_unavailable') throw error
      refusal ??= error
    }
  }

  for (const kept of [...providers.map(keptKeyOf), ...servers.map(({ secrets }) => secrets)])
    if (kept) await attempt(() => needs.models.secrets.remove(kept))
  for (const { id } of servers)
    await attempt(() => needs.handlers()['toolServers.remove']({ server: id }, caller))
  return refusal
}
