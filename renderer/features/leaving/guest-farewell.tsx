import type { ReactNode } from 'react'

export function GuestFarewell(_props: {
  onLeave: () => Promise<void>
  onClose: () => void
}): ReactNode {
  return null
}
