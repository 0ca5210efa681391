import type { Caller } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { excerpt, foldCase } from '../../base/text.ts'
import { CroftError, type Parsed, poolLimits } from '../../contract/index.ts'
import type { PoolNeeds } from './needs.ts'

/** Its members and askers are agents' ids. */
export interface StoredPool {
  id: string
  name: string
  purpose: string
  ownMemory: boolean
  members: string[]
  askers: string[]
}

export interface PoolBook {
  of(personId: string): StoredPool[]
  save(input: Parsed<'pools.set'>, caller: Caller): StoredPool
  remove(name: string, caller: Caller): void
}

export function createPoolBook({ store, events, agents }: PoolNeeds): PoolBook {
  function agentsIn(poolId: string, part: 'member' | 'asker'): string[] {
    const sql =
      'SELECT agent_id AS id FROM pool_agents WHERE pool_id = ? AND part = ? ORDER BY rowid'
    return store.all<{ id: string }>(sql, poolId, part).map(({ id }) => id)
  }

  function of(personId: string): StoredPool[] {
    return store
      .all<Record<'id' | 'name' | 'purpose', string> & { ownMemory: number }>(
        `SELECT id, name, purpose, own_memory AS ownMemory FROM pools
         WHERE person_id = ? ORDER BY folded_name`,
        personId,
      )
      .map((row) => ({
        ...row,
        ownMemory: row.ownMemory === 1,
        members: agentsIn(row.id, 'member'),
        askers: agentsIn(row.id, 'asker'),
      }))
  }

  /** A name that cannot be resolved, for whatever cause, fails the save. None is ever dropped. */
  function idsOf(names: string[] | undefined, caller: Caller): string[] | undefined {
    return names && [...new Set(names.map((name) => agents.narrow(caller, name).agent.id))]
  }

  function changed(input: Parsed<'pools.set'>, caller: Caller): StoredPool {
    const all = of(caller.person.id)
    const current = poolNamed(all, input.name)
    if (current && input.isNew)
      throw new CroftError('already_exists', `You already have a pool named "${current.name}".`)
    if (!current && all.length >= poolLimits.pools) {
      throw new CroftError('too_large', `You have ${poolLimits.pools} pools, which is the most.`, {
        remedy: 'Remove one first.',
      })
    }

    return {
      id: current?.id ?? newId(),
      name: current?.name ?? input.name,
      purpose: input.purpose ?? current?.purpose ?? '',
      ownMemory: input.ownMemory ?? current?.ownMemory ?? false,
      members: idsOf(input.members, caller) ?? current?.members ?? [],
      askers: idsOf(input.askers, caller) ?? current?.askers ?? [],
    }
  }

  function write({ members, askers, ...pool }: StoredPool, personId: string): void {
    store.run(
      `INSERT INTO pools VALUES (:id, :personId, :name, :folded, :purpose, :ownMemory)
       ON CONFLICT (id) DO UPDATE SET purpose = :purpose, own_memory = :ownMemory`,
      { ...pool, personId, folded: foldCase(pool.name), ownMemory: Number(pool.ownMemory) },
    )
    store.run('DELETE FROM pool_agents WHERE pool_id = ?', pool.id)
    const sql = 'INSERT INTO pool_agents VALUES (?, ?, ?)'
    for (const id of members) store.run(sql, pool.id, 'member', id)
    for (const id of askers) store.run(sql, pool.id, 'asker', id)
    events.record(personId, { type: 'pools.changed' })
  }

  return {
    of,

    save(input, caller) {
      const pool = changed(input, caller)
      if (pool.members.length === 0) {
        throw new CroftError(
          'invalid_input',
          `The pool "${pool.name}" needs at least one member.`,
          {
            remedy: 'Name an agent to take its tasks, or remove the pool.',
          },
        )
      }
      write(pool, caller.person.id)
      return pool
    },

    remove(name, { person }) {
      const pool = poolNamed(of(person.id), name)
      if (!pool) throw new CroftError('not_found', `There is no pool named "${excerpt(name, 80)}".`)
      store.run('DELETE FROM pools WHERE id = ?', pool.id)
      events.record(person.id, { type: 'pools.changed' })
    },
  }
}

export function poolNamed(pools: StoredPool[], name: string): StoredPool | undefined {
  return pools.find((pool) => foldCase(pool.name) === foldCase(name.trim()))
}
