import type { ReactNode } from 'react'

export function PeopleSettings(): ReactNode {
  return null
}
