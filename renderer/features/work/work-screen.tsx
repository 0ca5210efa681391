import type { ReactNode } from 'react'

export default function WorkScreen(): ReactNode {
  return null
}
