import type { ReactNode } from 'react'
import type { Ledger } from '../../../main/contract/index.ts'

export function LedgerView(_props: { ledger: Ledger }): ReactNode {
  return null
}
