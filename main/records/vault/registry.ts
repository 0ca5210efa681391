import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Caller } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { createQueue, type Queue } from '../../base/queue.ts'
import { excerpt, fold } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import { type Repository, repositoryAt } from './git/repository.ts'
import { faultOfName } from './note-ids.ts'

interface VaultRow {
  id: number
  /** The logical name, which ids use. */
  name: string
  folder: string
  kind: 'agent' | 'shared'
  /** The person who answers for its outside edits. */
  personId: string
  agentId: string | null
}

export interface Vault extends VaultRow {
  repository: Repository
  /** Every change to the vault, and every look at its working files, takes a turn here. */
  queue: Queue
}

export interface Registry {
  all(): Vault[]
  byId(id: number): Vault
  visibleTo(caller: Caller): Vault[]
  /** A vault that the caller may not see is `not_found`, like one that does not exist. */
  find(caller: Caller, name: string): Vault
  /** A name and a folder that no vault has. The caller must keep others out until `add`. */
  reserve(kind: Vault['kind'], title: string): { name: string; folder: string }
  add(row: Omit<VaultRow, 'id'>, head: string): Vault
  /** The last accepted commit, which the indexes describe. */
  head(vault: Vault): string
  trustsEditor(vault: Vault): boolean
}

export const sharedVault = 'shared'
const reservedNames = [sharedVault, 'guest-souls']
const selectVaults =
  'SELECT id, name, folder, kind, person_id AS personId, agent_id AS agentId FROM vaults'

/** The one rule of visibility. Whoever can see a vault can also write it. */
export function canSee(caller: Caller, vault: VaultRow): boolean {
  if (vault.kind === 'shared') return true
  return vault.personId === caller.person.id && (!caller.agent || vault.agentId === caller.agent.id)
}

export function createRegistry(
  { store, home }: Foundation,
  isKnown: (caller: Caller) => boolean,
): Registry {
  const opened = new Map<number, Vault>()

  function open(row: VaultRow): Vault {
    const vault = opened.get(row.id) ?? {
      ...row,
      repository: repositoryAt(join(home.vaults, row.folder)),
      queue: createQueue(),
    }
    opened.set(row.id, vault)
    return vault
  }

  const all = () => store.all<VaultRow>(`${selectVaults} ORDER BY id`).map(open)
  const byId = (id: number) => open(store.one<VaultRow>(`${selectVaults} WHERE id = ?`, id))
  const visibleTo = (caller: Caller) =>
    isKnown(caller) ? all().filter((vault) => canSee(caller, vault)) : []

  return {
    all,
    byId,
    visibleTo,

    find(caller, name) {
      const visible = visibleTo(caller)
      const vault = visible.find((each) => each.name === name.normalize('NFC').toLowerCase())
      if (vault) return vault

      throw new CroftError('not_found', `There is no vault named "${excerpt(name, 80)}".`, {
        remedy: `You can reach: ${visible.map((each) => each.name).join(', ') || 'none'}.`,
      })
    },

    reserve(kind, title) {
      const taken = new Set([...reservedNames, ...all().map((vault) => vault.name)])
      const name =
        kind === 'shared' ? sharedVault : firstFree(slugOf(title), (each) => !taken.has(each))

      // A crash can leave a folder that no vault owns. It is never reused or removed.
      const folders = new Set(all().map((vault) => vault.folder))
      const isFree = (each: string) => !folders.has(each) && !existsSync(join(home.vaults, each))
      return { name, folder: firstFree(name, isFree) }
    },

    add(row, head) {
      const { id } = store.one<{ id: number }>(
        `INSERT INTO vaults (name, folder, kind, person_id, agent_id, head)
         VALUES (:name, :folder, :kind, :personId, :agentId, :head) RETURNING id`,
        { ...row, head },
      )
      // The id of a vault whose transaction was rolled back comes round again.
      opened.delete(id)
      return byId(id)
    },

    head: ({ id }) => store.one<{ head: string }>('SELECT head FROM vaults WHERE id = ?', id).head,

    trustsEditor: ({ id }) =>
      store.get('SELECT 1 FROM vaults WHERE id = ? AND trust_editor', id) !== undefined,
  }
}

export function slugOf(title: string, fallback = 'agent'): string {
  const words = fold(title).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const slug = Array.from(words.join('-')).slice(0, 40).join('').replace(/-$/, '')
  return faultOfName(slug) ? fallback : slug
}

export function firstFree(name: string, isFree: (candidate: string) => boolean): string {
  for (let count = 1; ; count++) {
    const candidate = count === 1 ? name : `${name}-${count}`
    if (isFree(candidate)) return candidate
  }
}

/** Who may hear of a change to the vault. */
export function audienceOf(vault: Vault): string | null {
  return vault.kind === 'shared' ? null : vault.personId
}
