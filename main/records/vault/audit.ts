import { messageOf } from '../../base/failures.ts'
import { isSignedBy } from '../../base/signatures.ts'
import type { Audit } from '../../contract/index.ts'
import { agentIdOf, type Signing } from './authors.ts'
import { type ParsedCommit, standInHeader } from './git/commits.ts'
import { acceptedLine, repositoryAt } from './git/repository.ts'
import { auditArrivals, type OwnLine } from './replicas/audit-arrivals.ts'
import { joinsReplica } from './replicas/summaries.ts'

export interface AuditRequest {
  folder: string
  head: string
  keys: ReturnType<Signing['publicKeys']>
}

/** Verifies each accepted commit against its author's keys, and reads every current note. */
export async function auditVault({ folder, head, keys }: AuditRequest): Promise<Audit> {
  const repository = repositoryAt(folder)
  const audit: Audit = { commits: 0, verified: 0, outsideCommits: 0, otherKeys: [], problems: [] }
  const line: OwnLine = { ids: new Set(), emails: new Set(), joined: [] }

  let next = head
  try {
    for await (const commit of acceptedLine(repository, head)) {
      const problem = signatureProblem(commit, keys)
      if (problem) audit.problems.push({ commit: commit.id, problem })
      else audit.verified++
      if (joinsReplica(commit)) line.joined.push(...commit.parents.slice(1))
      else if (commit.parents.length > 1) audit.outsideCommits++
      line.ids.add(commit.id)
      line.emails.add(commit.author.email)
      audit.commits++
      next = commit.parents[0] ?? next
    }
    await auditArrivals(repository, line, keys, audit)
  } catch (error) {
    audit.problems.push({ commit: next, problem: `History breaks off: ${messageOf(error)}.` })
  }

  const { tree } = await repository.readCommit(head)
  for await (const { files } of repository.trees.walk(tree)) {
    for (const { path, id } of files) {
      try {
        await repository.objects.read(id, 'blob')
      } catch (error) {
        audit.problems.push({ commit: head, problem: `${path}: ${messageOf(error)}.` })
      }
    }
  }
  return audit
}

export function signatureProblem(
  commit: ParsedCommit,
  keys: AuditRequest['keys'],
): string | undefined {
  const { signature, signed, author } = commit
  if (signature === undefined) return `The commit by ${author.name} is not signed.`

  const holder = signed.includes(`\n${standInHeader}\n\n`) ? null : agentIdOf(author.email)
  const ownKeys = keys.filter(({ agentId }) => agentId === holder)
  if (ownKeys.some(({ publicKey }) => isSignedBy(publicKey, signed, signature))) return undefined
  return `The commit by ${author.name} is not signed with their key.`
}
