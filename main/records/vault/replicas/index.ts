import { rm } from 'node:fs/promises'
import type { Caller, Handlers } from '../../../base/caller.ts'
import { newId } from '../../../base/ids.ts'
import { createWorker } from '../../../base/workers.ts'
import type { SyncOutcome } from '../../../contract/index.ts'
import { authorOf } from '../authors.ts'
import type { VaultParts } from '../parts.ts'
import type { Vault } from '../registry.ts'
import { createConflicts, type Dispute } from './conflicts.ts'
import type { Branch, FetchRequest, PushRequest } from './exchange.ts'
import type { MergePlan } from './merge-plan.ts'
import { createMerging, type Means, type Peer } from './merging.ts'
import { quarantineOf } from './quarantine.ts'
import type { ReplicaJobs } from './replicas.worker.ts'
import { replacementMessage } from './summaries.ts'
import type { Remote, Tips } from './transport.ts'

export type { Branch, Dispute, Remote }

/** One vault as a sync sees it. No exchange with a remote takes a turn in the vault's queue. */
export interface Replica extends Pick<Vault, 'id' | 'name' | 'personId'> {
  head(): Promise<string>
  /** With `mayPrepare`, an empty folder is made a repository. */
  list(remote: Remote, mayPrepare?: boolean): Promise<Tips>
  fetch(remote: Remote, request: FetchRequest): Promise<Branch[]>
  push(remote: Remote, request: PushRequest): Promise<void>
  /** Breaks off the exchange that is under way. */
  stop(): Promise<void>
  merge(peer: Peer, check: () => void): Promise<MergePlan>
  adopt(
    peer: Peer & { lastSeen: string | undefined },
    person: Caller,
    check: () => void,
  ): Promise<string[]>
  /** Commits the word that makes machines with the old history stop and ask. */
  markReplacement(had: string[]): Promise<void>
  ask(disputes: Dispute[], check: () => void): Promise<void>
  conflicts(): number
  withdrawConflicts(): void
  /** Stores why a read may be out of date, or that it is validated. */
  label(unvalidated: string | null): void
  /** Removes what an exchange left when Croft was killed. */
  sweep(): Promise<void>
}

export interface Replicas {
  find(caller: Caller, name: string): Replica
  byId(vaultId: number): Replica
  /** Names who carries out `vaults.sync`. */
  serve(sync: (replica: Replica) => Promise<SyncOutcome>): void
  handlers: Handlers<'vaults.sync'>
  onCommit(listener: (vaultId: number) => void): void
  /** Why reads may be out of date, for each vault that the caller reaches and that has a reason. */
  lagging(caller: Caller): { vault: string; why: string }[]
  close(): Promise<void>
}

export function createReplicas(parts: VaultParts, means: Means): Replicas {
  const { registry, store } = parts
  const { access, writer } = means
  const worker = createWorker<ReplicaJobs>('replicas', import.meta.url, { idleMs: 15_000 })
  const merging = createMerging(parts, means, worker)
  const conflicts = createConflicts(parts, means)

  function replicaOf(vault: Vault): Replica {
    const { id, name, personId, repository } = vault
    const { folder } = repository

    return {
      id,
      name,
      personId,
      head: () => access.consulting(vault, () => registry.head(vault)),
      list: (remote, mayPrepare = false) => worker.run('list', { folder, remote, mayPrepare }),
      fetch: (remote, request) => worker.run('fetch', { folder, remote, ...request }),
      push: (remote, request) => worker.run('push', { folder, remote, ...request }),
      stop: () => worker.run('stop', folder),
      merge: (peer, check) => merging.merge(vault, peer, check),
      adopt: (peer, person, check) =>
        merging.adopt(vault, { ...peer, disputed: conflicts.paths(vault) }, person, check),
      ask: (disputes, check) => conflicts.ask(vault, disputes, check),
      conflicts: () => conflicts.paths(vault).length,
      withdrawConflicts: () => conflicts.withdrawAll(vault),
      sweep: () => rm(quarantineOf(repository), { recursive: true, force: true }),

      markReplacement: (had) =>
        access.changing(vault, async () => {
          const summary = replacementMessage(newId(), had)
          await writer.commit(vault, {
            author: authorOf(parts.signing, 'croft'),
            summary,
            changes: [],
          })
        }),

      label: (unvalidated) =>
        store.transaction(() => {
          if (registry.unvalidated(vault) !== (unvalidated ?? undefined)) {
            store.run('UPDATE vaults SET unvalidated = ? WHERE id = ?', unvalidated, id)
            registry.announce(vault, { type: 'vault.changed', vault: name })
          }
        }),
    }
  }

  const find: Replicas['find'] = (caller, name) => replicaOf(registry.find(caller, name, 'write'))
  const served = Promise.withResolvers<Parameters<Replicas['serve']>[0]>()

  return {
    find,
    serve: served.resolve,
    handlers: {
      'vaults.sync': async ({ vault }, caller) => (await served.promise)(find(caller, vault)),
    },
    byId: (vaultId) => replicaOf(registry.byId(vaultId)),
    onCommit: (listener) => writer.onRefreshed(({ id }) => listener(id)),
    lagging: (caller) =>
      registry.visibleTo(caller).flatMap((vault) => {
        const why = registry.unvalidated(vault)
        return why === undefined ? [] : [{ vault: vault.name, why }]
      }),
    close: () => worker.stop(),
  }
}
