import type { ReactNode } from 'react'
import type { Subject } from '../../../main/contract/index.ts'

/** One subject's claims, to-dos first. Draws nothing while claims are switched off. */
export function SubjectClaims(_props: { subject: Subject }): ReactNode {
  return null
}
