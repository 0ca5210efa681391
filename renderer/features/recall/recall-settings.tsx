import type { ReactNode } from 'react'

export function RecallSettings(): ReactNode {
  return null
}
