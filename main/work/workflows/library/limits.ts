export const libraryLimits = {
  /** Of a workflow's YAML, a custom step's source, or a config schema. */
  textBytes: 256 * 1024,
  /** Levels of lists and mappings. */
  nesting: 64,
  /** With every alias written out. */
  expandedValues: 50_000,
  expandedCharacters: 1024 * 1024,
  steps: 1000,
  nameCharacters: 100,
  descriptionCharacters: 1000,
  retryAttempts: 20,
  retryDelayMs: 60 * 60 * 1000,
  defaultRetryDelayMs: 1000,
  loopRounds: 10_000,
  defaultLoopRounds: 100,
  /** Reading stops once it has found this many. */
  problems: 20,
  /** A schema's patterns are regular expressions, which can take for ever. */
  schemaCheckMs: 1000,
  cachedWorkflows: 200,
} as const
