import type { ReactNode } from 'react'

export function SharedItem(): ReactNode {
  return null
}
