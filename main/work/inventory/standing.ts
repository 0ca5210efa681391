// What a diagnosis takes from Croft's own records: a project's rules, and its claims.

import type { Caller } from '../../base/caller.ts'
import { excerpt } from '../../base/text.ts'
import type { Diagnosis, Project, ProjectFinding } from '../../contract/index.ts'
import type { Entry } from '../../guards/integrity/index.ts'
import { byText } from './facts.ts'
import type { InventoryNeeds } from './needs.ts'

/** The household's rules are about how agents behave, and are not held against anyone's code. */
export function rulesOf(
  { governed }: InventoryNeeds,
  { person }: Caller,
  { name }: Project,
): Entry[] {
  const scope = { kind: 'project', name } as const
  const query = { kind: 'invariant', scope, status: 'in_force', limit: 1000 } as const
  const entries: Entry[] = []

  let cursor: string | undefined
  do {
    const page = governed.list({ person }, { ...query, cursor })
    entries.push(...page.entries)
    cursor = page.next
  } while (cursor)
  return entries.sort((one, other) => byText(one.text, other.text))
}

export async function claimFindings(
  { claims, projects }: InventoryNeeds,
  { person }: Caller,
  project: Project,
): Promise<Omit<Diagnosis, 'unlisted'>> {
  const book = claims.layer()?.book
  const subject = { kind: 'project', name: project.name } as const
  if (!book) return { findings: [], notChecked: ['Claims are switched off.'] }
  if (!book.hasClaims(person.id, subject)) return { findings: [], notChecked: [] }

  const { version } = await projects.treeOf(project)
  const findings = book
    .claimsOn(person.id, subject, version)
    .flatMap(({ status, text }): ProjectFinding[] => {
      const claim = `The claim “${excerpt(text, 200)}”`
      if (status === 'refuted')
        return [
          { rule: 'refuted-claim', message: `${claim} is refuted on these files.`, path: '.' },
        ]
      const message = `${claim} is stale: the files have changed since it was last checked.`
      return status === 'stale' ? [{ rule: 'stale-claim', message, path: '.' }] : []
    })
  return { findings, notChecked: [] }
}
