/** Work that has been started and that nobody awaits yet, so that closing can wait for it. */
export interface UnderWay {
  /** Gives the work back. Its failure is still the caller's to handle. */
  track: <Value>(work: Promise<Value>) => Promise<Value>
  isEmpty: () => boolean
  /** Resolves when all has ended, however it ended, and also what was started meanwhile. */
  idle: () => Promise<void>
}

export function createUnderWay(): UnderWay {
  const pending = new Set<Promise<unknown>>()

  return {
    track(work) {
      const forget = () => pending.delete(work)
      pending.add(work)
      work.then(forget, forget)
      return work
    },
    isEmpty: () => pending.size === 0,
    async idle() {
      while (pending.size > 0) await Promise.allSettled(pending)
    },
  }
}
