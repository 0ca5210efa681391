// The arithmetic that the index's tables and triggers rest on.

export type SourceKind = 'note' | 'conversation'

/** A vault's notes, or its agent's conversations: the unit of visibility. */
export function shelfOf(vaultId: number, kind: SourceKind): number {
  return vaultId * 2 + (kind === 'note' ? 0 : 1)
}

export const vaultIdOf = (shelf: number): number => shelf >> 1
export const kindOf = (shelf: number): SourceKind => (shelf % 2 === 0 ? 'note' : 'conversation')

export const shelfShift = 46
export const sourceShift = 20
export const titleOrdinal = 0

const ordinals = 2 ** sourceShift

/** A place is a source and an ordinal in one number, so that a source's passages sort together. */
export const placeOf = (source: number, ordinal: number): number => source * ordinals + ordinal
export const sourceAt = (place: number): number => Math.floor(place / ordinals)
export const ordinalAt = (place: number): number => place % ordinals

/** For a parameter that is a JSON list. */
export const among = '(SELECT value FROM json_each(?))'
