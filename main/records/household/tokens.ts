import { type AgentCaller, type Caller, invalidToken } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { newId, newSecret, sha256 } from '../../base/ids.ts'
import { type AgentToken, CroftError } from '../../contract/index.ts'
import type { People } from './people.ts'

/** Only a token's hash is kept, so the database cannot give one away. */
export interface Tokens {
  issue(caller: Caller, life: 'lasting' | 'passing'): string
  /** The token of someone who has signed in. It expires. */
  openSession(caller: Caller): string
  identify(token: string): Caller
  /** The owner, for a process that can open the home. Undefined once they have a passcode. */
  unaskedOwner(): Caller | undefined
  /** Whether what the caller came with still holds. One that Croft made for itself always does. */
  isLive(caller: Caller): boolean
  /** Ends the token that the caller came with. */
  endSession(caller: Caller): void
  /** Ends every token of a person, but for those that serve their agents' running processes. */
  revokeAll(personId: string): void
  /** A lasting token for one agent, which its person can list and revoke. */
  issueLabelled(caller: AgentCaller, label: string): AgentToken & { token: string }
  /** The person's labelled tokens: all of them, or those of the caller's agent. */
  labelled(caller: Caller): AgentToken[]
  revoke(caller: Caller, id: string): void
}

interface Holder {
  personId: string
  agentId: string | null
}

interface StoredToken extends Holder {
  id: string | null
  lastUsedAt: string | null
}

type Marks = Partial<Record<'id' | 'label' | 'expiresAt', string>>

const dayMs = 24 * 60 * 60_000
const sessionDays = { guest: 1, others: 30 }

/** Stands where a token's hash would, for an owner who was asked for none. */
const unasked = 'unasked'

/** Noting every use would cost each call a write to the disk. */
const useNotedEveryMs = 60_000

export function createTokens({ store, clock, events, log }: Foundation, people: People): Tokens {
  const passing = new Map<string, Holder>()

  function insert({ person, agent }: Caller, { id, label, expiresAt }: Marks = {}) {
    const [token, createdAt] = [newSecret(), clock.now().toISOString()]
    store.run(
      `INSERT INTO tokens (hash, person_id, agent_id, id, label, created_at, expires_at)
       VALUES (:hash, :personId, :agentId, :id, :label, :createdAt, :expiresAt)`,
      {
        hash: sha256(token),
        personId: person.id,
        agentId: agent?.id ?? null,
        id: id ?? null,
        label: label ?? null,
        createdAt,
        expiresAt: expiresAt ?? null,
      },
    )
    return { token, createdAt }
  }

  function issuePassing({ person, agent }: Caller): string {
    const token = newSecret()
    passing.set(sha256(token), { personId: person.id, agentId: agent?.id ?? null })
    return token
  }

  function findStored(hash: string): StoredToken | undefined {
    return store.get<StoredToken>(
      `SELECT id, person_id AS personId, agent_id AS agentId, last_used_at AS lastUsedAt
       FROM tokens WHERE hash = ? AND (expires_at IS NULL OR expires_at > ?)`,
      hash,
      clock.now().toISOString(),
    )
  }

  function isHere({ personId, agentId }: Holder): boolean {
    const sql = `SELECT 1 FROM people WHERE id = :personId AND NOT leaving AND (:agentId IS NULL
                 OR EXISTS (SELECT 1 FROM agents WHERE id = :agentId))`
    return store.get(sql, { personId, agentId }) !== undefined
  }

  function isOwnerUnguarded(): boolean {
    return store.get("SELECT 1 FROM people WHERE role = 'owner' AND passcode IS NULL") !== undefined
  }

  function noteUse({ id, personId, lastUsedAt }: StoredToken): void {
    const now = clock.now()
    if (lastUsedAt && Math.abs(now.getTime() - Date.parse(lastUsedAt)) < useNotedEveryMs) return

    try {
      store.transaction(() => {
        store.run('UPDATE tokens SET last_used_at = ? WHERE id = ?', now.toISOString(), id)
        events.record(personId, { type: 'tokens.changed' })
      })
    } catch (cause) {
      // On a full disk, notes can still be read.
      const error = toCroftError(cause)
      if (error.code !== 'disk_full') throw error
      log.failure("noting a token's use", error)
    }
  }

  return {
    issue: (caller, life) => (life === 'lasting' ? insert(caller).token : issuePassing(caller)),

    openSession(caller) {
      const now = clock.now()
      const days = caller.person.role === 'guest' ? sessionDays.guest : sessionDays.others
      const expiresAt = new Date(now.getTime() + days * dayMs).toISOString()
      try {
        store.run('DELETE FROM tokens WHERE expires_at <= ?', now.toISOString())
        return insert(caller, { expiresAt }).token
      } catch (cause) {
        // On a full disk, the window must still open on the notes.
        if (toCroftError(cause).code !== 'disk_full') throw cause
        return issuePassing(caller)
      }
    },

    endSession({ person, session = '' }) {
      passing.delete(session)
      store.run('DELETE FROM tokens WHERE hash = ?', session)
      events.announce(person.id, { type: 'sessions.changed' })
    },

    revokeAll(personId) {
      store.run('DELETE FROM tokens WHERE person_id = ?', personId)
      store.afterCommit(() => {
        for (const [hash, holder] of passing)
          if (holder.personId === personId && holder.agentId === null) passing.delete(hash)
        events.announce(personId, { type: 'sessions.changed' })
        events.announce(personId, { type: 'tokens.changed' })
      })
    },

    identify(token) {
      const session = sha256(token)
      const stored = findStored(session)
      const holder = stored ?? passing.get(session)
      if (!holder || !isHere(holder)) throw invalidToken()
      if (stored?.id) noteUse(stored)

      const { personId, agentId } = holder
      const caller = agentId ? people.agentCaller(personId, agentId) : people.callerOf(personId)
      return { ...caller, session }
    },

    unaskedOwner: () => (isOwnerUnguarded() ? { ...people.owner(), session: unasked } : undefined),

    isLive({ session }) {
      if (session === undefined) return true
      if (session === unasked) return isOwnerUnguarded()

      const holder = passing.get(session) ?? findStored(session)
      return holder !== undefined && isHere(holder)
    },

    issueLabelled: (caller, label) =>
      store.transaction(() => {
        const id = newId()
        events.record(caller.person.id, { type: 'tokens.changed' })
        return {
          id,
          agent: caller.agent.name,
          label,
          lastUsedAt: null,
          ...insert(caller, { id, label }),
        }
      }),

    labelled: ({ person, agent }) =>
      store.all<AgentToken>(
        `SELECT tokens.id, agents.name AS agent, label, tokens.created_at AS createdAt,
                last_used_at AS lastUsedAt
         FROM tokens JOIN agents ON agents.id = agent_id
         WHERE tokens.id IS NOT NULL AND tokens.person_id = :personId
           AND agent_id = coalesce(:agentId, agent_id)
         ORDER BY tokens.rowid DESC`,
        { personId: person.id, agentId: agent?.id ?? null },
      ),

    revoke({ person }, id) {
      store.transaction(() => {
        const sql = 'DELETE FROM tokens WHERE id = ? AND person_id = ? RETURNING id'
        if (!store.get(sql, id, person.id)) {
          throw new CroftError('not_found', 'You have no token with that id.', {
            remedy: 'See yours with croft tokens list.',
          })
        }
        events.record(person.id, { type: 'tokens.changed' })
      })
    },
  }
}
