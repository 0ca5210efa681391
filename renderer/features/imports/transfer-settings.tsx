import type { ReactNode } from 'react'
import { useOffers } from '../people/use-offers.ts'
import { ImportSection } from './import-section.tsx'

export function TransferSettings(): ReactNode {
  const { adult } = useOffers()

  return <>{adult && <ImportSection />}</>
}
