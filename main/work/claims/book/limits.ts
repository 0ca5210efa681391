import { claimLimits, CroftError } from '../../../contract/index.ts'

export function requireRoomForClaims(count: number): void {
  requireAtMost(count, claimLimits.claimsPerSubject, 'A subject', 'claims')
}

export function requireRoomForChecks(count: number): void {
  requireAtMost(count, claimLimits.checksPerClaim, 'A claim', 'checks')
}

function requireAtMost(count: number, limit: number, holder: string, things: string): void {
  if (count <= limit) return
  throw new CroftError('too_large', `${holder} may have at most ${limit} ${things}.`, {
    remedy: 'Retire some first.',
  })
}
