import type { ReactNode } from 'react'

export function OwnThings(): ReactNode {
  return null
}
