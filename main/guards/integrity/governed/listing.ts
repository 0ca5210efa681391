import type { Caller } from '../../../base/caller.ts'
import { pageOf, readCursor } from '../../../base/pages.ts'
import type { Checkup, GovernedEntry, Output, Parsed } from '../../../contract/index.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { findEntry, placeOf, requireEntry } from './places.ts'

const longestChain = 200

export function listEntries(
  needs: IntegrityNeeds,
  { person }: Caller,
  { kind, scope, status, query = '', limit, cursor }: Parsed<'governed.list'>,
): Output<'governed.list'> {
  const { door } = needs
  const reached = door.reachedBy({ person })
  const only = scope?.kind === 'agent' ? placeOf(needs, { person }, scope).vault : undefined
  const vaults = reached.filter((vault) =>
    scope?.kind === 'household' ? vault.kind === 'shared' : (only ?? vault.name) === vault.name,
  )
  const sought = {
    vaultIds: vaults.map(({ id }) => id),
    kind,
    project: scope && (scope.kind === 'project' ? scope.name : null),
    inForce: status === 'all' ? undefined : status === 'in_force',
    words: query.split(/\s+/).filter(Boolean),
  }

  const found = door.entries.page(sought, readCursor(cursor), limit + 1)
  const { rows, next } = pageOf(found, limit, ([, position]) => position)
  return {
    entries: rows.flatMap(([{ entry }]) => entry ?? []),
    total: door.entries.count(sought),
    next,
    malformed: door.entries
      .malformed(reached.map(({ id }) => id))
      .map(({ note, problem }) => ({ note, problem: problem ?? '' })),
  }
}

export function readChain(
  needs: IntegrityNeeds,
  caller: Caller,
  id: string,
): Output<'governed.read'> {
  const { entry } = requireEntry(needs, caller, id)
  const met = new Set([id])

  // Notes that were edited by hand may point in a circle, or at one that is gone.
  function follow(link: 'supersedes' | 'supersededBy'): GovernedEntry[] {
    const chain: GovernedEntry[] = []
    for (let next = entry[link]; next && !met.has(next) && chain.length < longestChain;) {
      met.add(next)
      const found = findEntry(needs, caller, next)?.entry
      if (found) chain.push(found)
      next = found?.[link]
    }
    return chain
  }

  return { entry, chain: [...follow('supersededBy').reverse(), entry, ...follow('supersedes')] }
}

/** The owner reads this, and is not told what another person's notes are called. */
export function checkEntries({ door, people }: IntegrityNeeds): Checkup[] {
  const owner = people.owner().person.id
  const faults = door.entries
    .malformed('all')
    .map(({ note, problem, personId }) =>
      personId === owner
        ? `${note} binds nobody. ${problem}`
        : `A note of ${people.callerOf(personId).person.name}'s binds nobody.`,
    )

  return [...new Set(faults)].map((detail) => ({
    subject: 'Decided',
    status: 'warning',
    detail,
    remedy: 'Its person can open it from the Decided tab, and mend or delete it.',
  }))
}
