import type { ClaimStatus } from '../../../contract/index.ts'

/** When something happened. `order` tells apart two occasions of one millisecond. */
export interface Moment {
  at: number
  order: number
}

/** What the status rule reads of a piece of evidence. */
export interface Item extends Moment {
  /** Grows with each piece that is written, and breaks the last ties. */
  number: number
  checkId: string | null
  /** The agent whose word it is. */
  agentId: string | null
  occasion: string
  versionHash: string
  supports: boolean
  basis: 'observed' | 'asserted'
}

export interface Standing<Piece> {
  status: ClaimStatus
  assertedOnly: boolean
  unverified: boolean
  latest: Piece | undefined
}

/** The status of one claim on one subject, from its evidence there. */
export function standingOf<Piece extends Item>(
  evidence: Piece[],
  activeChecks: string[],
  activeVersion: string,
): Standing<Piece> {
  const counting = evidence
    .filter(({ checkId }) => checkId === null || activeChecks.includes(checkId))
    .sort(newestFirst)
  const current = counting.filter(({ versionHash }) => versionHash === activeVersion)
  const streams = Map.groupBy(current, ({ checkId }) => checkId)

  const measured = [...streams.values()].flatMap(measure).sort(newestFirst)
  const refuting = measured.filter(({ supports }) => !supports)
  const deciding = refuting.length > 0 ? refuting : measured

  return {
    status: statusFrom(deciding[0], counting[0]),
    assertedOnly: deciding.length > 0 && deciding.every(({ basis }) => basis === 'asserted'),
    unverified: activeChecks.some((checkId) => !streams.has(checkId)),
    latest: deciding[0] ?? counting[0],
  }
}

export function newestFirst(one: Item, other: Item): number {
  return compareMoments(other, one) || other.number - one.number
}

export function compareMoments(one: Moment, other: Moment): number {
  return one.at - other.at || one.order - other.order
}

function statusFrom(deciding: Item | undefined, any: Item | undefined): ClaimStatus {
  if (deciding) return deciding.supports ? 'supported' : 'refuted'
  return any ? 'stale' : 'unknown'
}

/**
 * A stream's newest item, with its other items from that occasion. An agent's word displaces only
 * its own, so that it cannot bury a refutation. The stream comes newest first.
 */
function measure<Piece extends Item>(stream: Piece[]): Piece[] {
  const newest = new Map<string | null, Piece>()
  for (const item of stream) if (!newest.has(item.agentId)) newest.set(item.agentId, item)

  const trusted = newest.get(null)
  const isOverruled = (item: Piece) =>
    trusted !== undefined && trusted.occasion !== item.occasion && newestFirst(trusted, item) < 0

  return stream.filter(({ agentId, occasion }) => {
    const head = newest.get(agentId)
    return head?.occasion === occasion && !isOverruled(head)
  })
}
