import type { Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newSecret, sha256 } from '../../base/ids.ts'
import { CroftError } from '../../contract/index.ts'
import type { People } from './people.ts'

/** Only a token's hash is kept, so the database cannot give one away. */
export interface Tokens {
  issue(caller: Caller, life: 'lasting' | 'passing'): string
  identify(token: string): Caller
}

interface Holder {
  personId: string
  agentId: string | null
}

export function createTokens({ store, clock }: Foundation, people: People): Tokens {
  const passing = new Map<string, Holder>()

  return {
    issue({ person, agent }, life) {
      const token = newSecret()
      const holder = { personId: person.id, agentId: agent?.id ?? null }
      if (life === 'passing') {
        passing.set(sha256(token), holder)
      } else {
        const row = { ...holder, hash: sha256(token), at: clock.now().toISOString() }
        store.run(
          'INSERT INTO tokens (hash, person_id, agent_id, created_at) VALUES (:hash, :personId, :agentId, :at)',
          row,
        )
      }
      return token
    },

    identify(token) {
      const hash = sha256(token)
      const sql = 'SELECT person_id AS personId, agent_id AS agentId FROM tokens WHERE hash = ?'
      const holder = passing.get(hash) ?? store.get<Holder>(sql, hash)
      if (holder?.agentId) return people.agentCaller(holder.personId, holder.agentId)
      if (holder) return people.callerOf(holder.personId)

      throw new CroftError('unauthorized', 'That token is not valid for this home.', {
        remedy: 'Use the one that croft serve --json prints.',
      })
    },
  }
}
