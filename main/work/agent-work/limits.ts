export const agentWorkLimits = {
  /** How long the notice of a run's end is held back, for its verdict to ride on it. */
  verdictGraceMs: 5000,
  /** How often a held notice is compared with the clock. */
  tickMs: 100,
  /** MCP clients commonly give a call up after 60 s. */
  outsideWaitMs: 40_000,
  outputCharacters: 4000,
  logEntries: 40,
  logValueCharacters: 300,
  claimsShown: 30,
} as const
