import { sha256 } from '../../base/ids.ts'
import { type CheckSpec, type Criterion, CroftError } from '../../contract/index.ts'
import type { ChangeNeeds } from './needs.ts'
import type { StoredChange } from './shelf.ts'

export interface Criteria {
  /** Makes the change's claims be these. Doing it again does no harm. Nothing, while claims are off. */
  claim(change: StoredChange, criteria: Criterion[]): Promise<void>
  /** Its claims are the project's for good: no other change may retire them. */
  keep(change: StoredChange): void
}

interface Tie {
  claimId: string
  fingerprint: string
  isOwn: number
}

const fingerprintOf = ({ text, command = '' }: Criterion) => sha256(`${text}\n${command}`)

function checkOf({ text, command }: Criterion): CheckSpec {
  if (command === undefined) return { description: text }
  const config = { command: ['sh', '-c', command] }
  return { type: 'exec', config, description: command.slice(0, 200) }
}

export function createCriteria({ store, claims }: ChangeNeeds): Criteria {
  const { handlers } = claims

  const tiesOf = ({ id }: StoredChange) =>
    store.all<Tie>(
      'SELECT claim_id AS claimId, fingerprint, is_own AS isOwn FROM change_claims WHERE change_id = ?',
      id,
    )

  function activeOn({ person, project }: StoredChange) {
    const subject = { kind: 'project', name: project.name } as const
    return claims.layer()?.book.checksOn(person.person.id, subject) ?? []
  }

  /** A claim that was there before, or that another change rests on, stays. */
  async function release(change: StoredChange, { claimId, isOwn }: Tie): Promise<void> {
    const sql = 'SELECT 1 FROM change_claims WHERE claim_id = ? AND change_id != ?'
    const isActive = activeOn(change).some((check) => check.claimId === claimId)
    if (isOwn && isActive && !store.get(sql, claimId, change.id))
      await handlers['claims.retire']({ id: claimId }, change.person)
    store.run('DELETE FROM change_claims WHERE change_id = ? AND claim_id = ?', change.id, claimId)
  }

  async function join(change: StoredChange, claimId: string, criterion: Criterion) {
    if (criterion.command === undefined) return
    try {
      await handlers['checks.add']({ claimId, check: checkOf(criterion) }, change.person)
    } catch (error) {
      if (!(error instanceof CroftError && error.code === 'already_exists')) throw error
    }
  }

  async function tie(change: StoredChange, criterion: Criterion): Promise<void> {
    const { text } = criterion
    const known = activeOn(change).find(({ claimText }) => claimText === text)?.claimId
    if (known) await join(change, known, criterion)

    const claim = { kind: 'project' as const, name: change.project.name, text }
    const checks = [checkOf(criterion)]
    const id = known ?? (await handlers['claims.add']({ ...claim, checks }, change.person)).id
    const isOwn =
      !known || store.get('SELECT 1 FROM change_claims WHERE claim_id = ? AND is_own', id)
    const sql = 'INSERT OR REPLACE INTO change_claims VALUES (?, ?, ?, ?)'
    store.run(sql, change.id, id, fingerprintOf(criterion), isOwn ? 1 : 0)
  }

  return {
    keep(change) {
      for (const { claimId } of tiesOf(change))
        store.run('UPDATE change_claims SET is_own = 0 WHERE claim_id = ?', claimId)
    },

    async claim(change, criteria) {
      if (!claims.layer()) return
      const wanted = new Set(criteria.map(fingerprintOf))
      for (const old of tiesOf(change)) if (!wanted.has(old.fingerprint)) await release(change, old)

      // One that is tied stays as the person has since left it, whether edited or retired.
      const tied = new Set(tiesOf(change).map(({ fingerprint }) => fingerprint))
      for (const each of criteria) if (!tied.has(fingerprintOf(each))) await tie(change, each)
    },
  }
}
