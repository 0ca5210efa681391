import type { ReactNode } from 'react'

export function SharedScreen(): ReactNode {
  return null
}
