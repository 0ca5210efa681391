import type { ReactNode } from 'react'

export function TransferSettings(): ReactNode {
  return null
}
