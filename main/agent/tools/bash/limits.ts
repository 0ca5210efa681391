export const bashLimits = {
  defaultTimeoutMs: 30_000,
  longestTimeoutMs: 600_000,
  /** Of a longer output, this much of the start is kept, and as much of the end. */
  keptBytes: 15_000,
  /** The time between being asked to end and being killed. */
  graceMs: 500,
  runningTasksPerAgent: 8,
  endedTasksPerAgent: 20,
} as const
