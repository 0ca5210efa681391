import type { ReactNode } from 'react'
import { ExportSection } from '../backups/export-section.tsx'
import { useOffers } from '../people/use-offers.ts'
import { ImportSection } from './import-section.tsx'

export function TransferSettings(): ReactNode {
  const { adult } = useOffers()

  return (
    <>
      {adult && <ImportSection />}
      <ExportSection />
    </>
  )
}
