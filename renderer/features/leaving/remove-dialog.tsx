import type { ReactNode } from 'react'
import type { Person } from '../../../main/contract/index.ts'

export function RemoveDialog(_props: { person: Person; onClose: () => void }): ReactNode {
  return null
}
