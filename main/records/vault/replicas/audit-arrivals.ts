import { badgeOf, claimedKeyOf, isSignedBy } from '../../../base/signatures.ts'
import type { Audit } from '../../../contract/index.ts'
import { agentIdOf, machineEmail, type Signing } from '../authors.ts'
import { type ParsedCommit, standInHeader } from '../git/commits.ts'
import type { Repository } from '../git/repository.ts'
import { acceptedAncestry } from './graph.ts'

export interface OwnLine {
  /** The commits that this home made. */
  ids: Set<string>
  emails: Set<string>
  /** The other machines' commits that it merged. */
  joined: string[]
}

/**
 * Adds the commits that merges brought. Each must carry a good signature, and one in the name of
 * an author of this home must be by this home's key. Other keys are listed for a person to compare.
 */
export async function auditArrivals(
  repository: Repository,
  line: OwnLine,
  keys: ReturnType<Signing['publicKeys']>,
  audit: Audit,
): Promise<void> {
  const others = new Map<string, Audit['otherKeys'][number]>()

  function problemWith({ signature, signed, author }: ParsedCommit): string | undefined {
    const whose = `The commit by ${author.name}, from another machine,`
    if (signature === undefined) return `${whose} is not signed.`
    const key = claimedKeyOf(signature)
    if (!key || !isSignedBy(key, signed, signature)) return `${whose} has a bad signature.`

    // After an erasure, a machine signs for those whose keys it lacks, and says so.
    const isStandIn = signed.includes(`\n${standInHeader}\n\n`)
    const agentId = isStandIn ? null : agentIdOf(author.email)
    const ownKeys = keys.filter((each) => each.agentId === agentId)
    if (ownKeys.some(({ publicKey }) => publicKey === key)) return undefined
    const isOwnAuthor = agentId ? ownKeys.length > 0 : line.emails.has(author.email)
    if (isOwnAuthor && !isStandIn && author.email !== machineEmail)
      return `${whose} is not signed with their key.`

    const other = others.get(key) ?? { badge: badgeOf(key), authors: [], commits: 0 }
    others.set(key, other)
    other.commits++
    if (!other.authors.includes(author.name)) other.authors.push(author.name)
    return undefined
  }

  for (const [commit, parsed] of await acceptedAncestry(repository, line.joined, line.ids)) {
    const problem = problemWith(parsed)
    if (problem) audit.problems.push({ commit, problem })
    else audit.verified++
    audit.commits++
  }
  audit.otherKeys = [...others.values()]
}
