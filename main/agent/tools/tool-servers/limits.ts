const mebibyte = 1024 * 1024
const second = 1000
const minute = 60 * second

export const serverLimits = {
  /** Claude Code keeps its servers in one file with its history. */
  configCharacters: 5 * mebibyte,
  entryCharacters: 64 * 1024,
  /** Of a config, a schema and a call's arguments. */
  depth: 32,
  serversPerPerson: 100,
  toolsPerServer: 250,
  /** With Croft's own, this stays under the 128 that OpenAI takes in one request. */
  toolsPerAgent: 100,
  listingPages: 250,
  toolNameCharacters: 128,
  descriptionCharacters: 2000,
  schemaCharacters: 20_000,
  messageBytes: 16 * mebibyte,
  /** Output that is not MCP, between two messages. */
  junkBytes: 64 * 1024,
  pathsPerCall: 500,
  resultCharacters: 50_000,
  complaintCharacters: 600,
} as const

export const serverWaits = {
  startMs: 30 * second,
  /** For npx and its like, which may first download the server. */
  installMs: 2 * minute,
  listMs: 30 * second,
  /** A report of progress starts this wait again, up to `longestCallMs`. */
  callMs: 2 * minute,
  longestCallMs: 10 * minute,
  idleMs: 5 * minute,
  /** For a server to end by itself. */
  graceMs: 1 * second,
  /** Between two listings that a server asks for. */
  relistMs: 1 * second,
} as const

export function isTooDeep(value: unknown, levels: number = serverLimits.depth): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1))
}
