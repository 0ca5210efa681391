import type { Subject } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import type { ListedSubject } from '../claims/attention.ts'
import { useClaimsOn } from '../claims/use-claims.ts'

interface ClaimedSubjects {
  /** Undefined for a subject without claims, and for all of them while claims are switched off. */
  find(subject: Subject): ListedSubject | undefined
  error: Error | null
  refetch(): unknown
}

export function useClaimedSubjects(): ClaimedSubjects {
  const enabled = useClaimsOn()
  const { data, error, refetch } = useAnswer('claims.overview', {}, { enabled })
  const subjects = enabled ? data?.subjects : undefined

  return {
    find: ({ kind, name }) => subjects?.find((other) => other.kind === kind && other.name === name),
    error: enabled ? error : null,
    refetch,
  }
}
