import type { ReactNode } from 'react'

export function OwnRules(): ReactNode {
  return null
}
