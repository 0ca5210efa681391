import { remembered } from '../../ui/remembered.ts'

export const useClaimsPane = remembered('claims', { shown: false, width: 340 })

/** Opens the pane, which follows the subject that the Work screen has open. */
export function showClaims(): void {
  useClaimsPane.setState({ shown: true })
}

export function toggleClaims(): void {
  useClaimsPane.setState(({ shown }) => ({ shown: !shown }))
}
