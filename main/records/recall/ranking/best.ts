export interface Best {
  offer(item: number, score: number): void
  /** Best first. Of equals, the higher number, which is the newer. */
  items(): number[]
}

/** Keeps the best few of very many, without sorting them all. Offer the newest first. */
export function createBest(count: number): Best {
  let kept: { item: number; score: number }[] = []
  let bar = -Infinity

  function trim(): void {
    kept = kept
      .sort((one, other) => other.score - one.score || other.item - one.item)
      .slice(0, count)
    bar = kept[count - 1]?.score ?? -Infinity
  }

  return {
    offer(item, score) {
      if (score > bar && kept.push({ item, score }) >= 2 * count) trim()
    },
    items() {
      trim()
      return kept.map(({ item }) => item)
    },
  }
}
