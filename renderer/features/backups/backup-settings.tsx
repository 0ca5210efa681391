import type { ReactNode } from 'react'

export function BackupSettings(): ReactNode {
  return null
}
