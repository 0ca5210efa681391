import type { ReactNode } from 'react'
import type { Person } from '../../../main/contract/index.ts'

export function ChildDialog(_props: { child: Person; onClose: () => void }): ReactNode {
  return null
}
