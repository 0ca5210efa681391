import type { ReactNode } from 'react'
import { Notice } from '../../ui/notice.tsx'

/** Draws nothing while the vault is validated. */
export function OutOfDate({ why }: { why: string | null | undefined }): ReactNode {
  return why && <Notice tone="attention">This vault may be out of date. {why}</Notice>
}
