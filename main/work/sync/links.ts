import { localMinute } from '../../base/clock.ts'
import { plural } from '../../base/text.ts'
import { CroftError, type Failure, type SyncLink } from '../../contract/index.ts'
import type { KeptSecret } from '../../models/index.ts'
import type { Remote, Replica } from '../../records/vault/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

export interface Machine {
  label: string
  /** Where its branch was when it was last merged. */
  tip: string
  /** Its changes that wait for a person: conflicts, and notes with a held edit. */
  waiting: number
  refused: SyncLink['refused']
}

export interface Link
  extends
    Pick<Remote, 'kind'>,
    Pick<SyncLink, 'url' | 'username' | 'label' | 'automatic' | 'paused' | 'syncedAt'> {
  token: KeptSecret | null
  /** The commit that this home last left at its branch. */
  pushed: string | null
  machines: Machine[]
  /** Machines whose branches still hold a history that was replaced. */
  outdated: string[]
  failing: { since: string; failure: Failure } | null
}

export interface Links {
  all(): { vaultId: number; personId: string; link: Link }[]
  get(vaultId: number): Link | undefined
  require(replica: Replica): Link
  add(replica: Replica, personId: string, link: Link): void
  /** Also keeps the vault's label of validation true. */
  change(replica: Replica, changes: Partial<Link>): Link
  remove(replica: Replica): void
  announce(replica: Replica): void
}

export function createLinks({ store, events, door, people }: HouseholdNeeds): Links {
  function get(vaultId: number): Link | undefined {
    const row = store.get<{ link: string }>(
      'SELECT link FROM sync_links WHERE vault_id = ?',
      vaultId,
    )
    return row && (JSON.parse(row.link) as Link)
  }

  function require(replica: Replica): Link {
    const link = get(replica.id)
    if (link) return link
    throw new CroftError('not_found', `The vault "${replica.name}" has no remote.`, {
      remedy: 'An adult can link one in the memory view, or with croft sync link.',
    })
  }

  function announce({ id: vaultId, name: vault }: Replica): void {
    const adults = "SELECT id FROM people WHERE role IN ('owner', 'adult') AND NOT leaving"
    for (const { id } of store.all<{ id: string }>(adults)) {
      if (door.reachedBy(people.callerOf(id)).some((each) => each.id === vaultId))
        events.record(id, { type: 'sync.changed', vault })
    }
  }

  function write(replica: Replica, sql: string, ...values: string[]): void {
    store.transaction(() => {
      store.run(sql, ...values, replica.id)
      const link = get(replica.id)
      replica.label(link ? doubtAbout(link) : null)
      announce(replica)
    })
  }

  return {
    get,
    require,
    announce,
    all: () =>
      store
        .all<{ vaultId: number; personId: string; link: string }>(
          'SELECT vault_id AS vaultId, person_id AS personId, link FROM sync_links',
        )
        .map((row) => ({ ...row, link: JSON.parse(row.link) as Link })),
    add(replica, personId, link) {
      const sql = 'INSERT OR REPLACE INTO sync_links (person_id, link, vault_id) VALUES (?, ?, ?)'
      write(replica, sql, personId, JSON.stringify(link))
    },
    change(replica, changes) {
      const link = { ...require(replica), ...changes }
      write(replica, 'UPDATE sync_links SET link = ? WHERE vault_id = ?', JSON.stringify(link))
      return link
    },
    remove: (replica) => write(replica, 'DELETE FROM sync_links WHERE vault_id = ?'),
  }
}

/** Why a read may be out of date. Agents are told this, so it names no place. */
export function doubtAbout({ paused, failing, machines, outdated, syncedAt }: Link): string | null {
  if (paused === 'erased') return 'Its sync is paused, because a note was erased.'
  if (paused) return "Its sync is paused, because the remote's history was rewritten."
  if (failing) {
    const since = localMinute(new Date(failing.since))
    return failing.failure.code === 'unreachable'
      ? `Its remote could not be reached since ${since}.`
      : `Its sync has failed since ${since}.`
  }

  const ahead = machines.find(({ waiting }) => waiting > 0)
  if (ahead)
    return `It is behind "${ahead.label}" by ${plural(ahead.waiting, 'note')}, until the inbox is answered.`
  if (outdated[0]) return `It is behind "${outdated[0]}", which has yet to adopt the new history.`
  return syncedAt === null ? 'It has not been synced with its remote yet.' : null
}

/** Each branch's tip as this home last knew it. */
export function tipsSeen({ machines, label, pushed }: Link): Map<string, string> {
  const tips = new Map(machines.map((machine) => [machine.label, machine.tip]))
  return pushed === null ? tips : tips.set(label, pushed)
}

export function pausedError({ name }: Replica, { paused }: Link): CroftError {
  return paused === 'erased'
    ? new CroftError(
        'sync_paused',
        `Sync of "${name}" is paused: its remote holds an erased note.`,
        {
          remedy:
            "An adult can replace the remote's history in the memory view, or with croft sync replace.",
        },
      )
    : new CroftError(
        'sync_paused',
        `Sync of "${name}" is paused: the remote's history was rewritten.`,
        {
          remedy: 'An adult can decide what to do in the inbox, or under Sync in the memory view.',
        },
      )
}
