interface Judge {
  /** Why it should wait, if it should. */
  reason(): string | undefined
  /** Resolves once the machine has been looked at. Before that, there is seldom a reason. */
  informed(): Promise<void>
}

/** Whether work that nobody asked for, and that costs much, should wait. */
export interface Restraint extends Judge {
  /** The sensorium decides, and stands above the features that ask. */
  decideBy(judge: Judge): void
}

export function createRestraint(): Restraint {
  let judge: Judge | undefined
  return {
    reason: () => judge?.reason(),
    informed: async () => judge?.informed(),
    decideBy: (given) => void (judge = given),
  }
}
