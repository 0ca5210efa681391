import { z } from 'zod'
import { failure } from './errors.ts'
import { cursor, displayName, type Method, nothing, timestamp } from './method.ts'
import { fieldName, senseValue, trend } from './sense-fields.ts'

export const senseLimits = {
  reportsPerSecond: 20,
  reportBurst: 200,
  framesPerSecond: 150,
  frameBurst: 3000,
  framesPerCall: 1000,
  /** Of one person. */
  sources: 100,
  rules: 100,
  /** Of a request that comes with a source's token. */
  requestBytes: 256 * 1024,
  traceCharacters: 5_000_000,
  /** How old a reading may be when it arrives, and how long a trace. */
  spanMs: 86_400_000,
} as const

export const usualSourcePort = 27639
/** How often a window tells whether its person is there. */
export const deskEveryMs = 10_000

/** By this a host knows a source's token from a person's or an agent's. */
export const sourceTokenPrefix = 'sense_'

const sourceName = displayName
const moment = z.union([z.iso.datetime({ offset: true }), z.number().nonnegative()], {
  error: 'must be an ISO 8601 time with its zone, or milliseconds',
})
const sixChannels = z
  .array(
    z
      .number()
      .min(-(2 ** 31))
      .max(2 ** 31),
  )
  .length(6)

const fromSource = {
  /** May be left out with a source's own token. */
  source: sourceName.optional(),
  /** When it was measured, if not just now: ISO 8601, or milliseconds since 1970. */
  at: moment.optional(),
  /** How far the source trusts itself. */
  quality: z.number().gt(0).max(1).default(1),
}

export const senseReport = z.object({
  ...fromSource,
  field: fieldName,
  value: z.union([z.number(), z.boolean(), z.string().max(60)], {
    error: 'must be a finite number, true, false or a word',
  }),
})

export const senseFrames = z.object({
  ...fromSource,
  /** Raw readings, 10 ms apart. `at` is the time of the first. */
  frames: z.array(sixChannels).min(1).max(senseLimits.framesPerCall),
  /** The device's factory calibration. Left out, it is a Pixel 3's. */
  sensitivity: z.array(z.number().gt(0).max(100)).length(6).optional(),
})

const belief = z.object({
  value: senseValue.nullable(),
  /** From 0 to 1, as it has decayed by now. */
  confidence: z.number(),
  /** Those that bear the value out. */
  sources: z.array(z.string()),
  /** Those that say otherwise. */
  conflicts: z.array(z.object({ source: z.string(), value: senseValue })),
  at: timestamp.nullable(),
  ageSeconds: z.number().nullable(),
  isStale: z.boolean(),
  trend: trend.nullable(),
  /** How long it has stayed about the same. */
  persistenceSeconds: z.number().nullable(),
  /** For a field with a bound: how near that is, from 0 to 1. */
  nearness: z.number().nullable(),
  /** For the grip: each gauge's deflection in the newest frame. */
  channels: z.array(z.number()).optional(),
  /** Why nothing is known, where that can be said. */
  why: z.string().optional(),
  /** The computer lacks the sensor, and no other source has stood in for it. */
  isAbsent: z.boolean().optional(),
  /** With `plots`: up to an hour of milliseconds since 1970, each with its value. */
  plot: z.array(z.tuple([z.number(), z.number()])).optional(),
})
export type BeliefView = z.infer<typeof belief>

const health = z.enum(['unknown', 'live', 'silent', 'absent'])
export type SourceHealth = z.infer<typeof health>

const source = z.object({
  name: z.string(),
  kind: z.enum(['computer', 'outside']),
  health,
  heardAt: timestamp.nullable(),
  fields: z.array(fieldName),
  hasToken: z.boolean(),
  silentAfterSeconds: z.number(),
  /** What the machine lacks, or why the last reading failed or was refused. */
  problem: z.string().nullable(),
})
export type SourceView = z.infer<typeof source>

const squeeze = z.object({
  /** The largest deflection, and that over the floor. */
  peak: z.number(),
  strength: z.number(),
  /** Each gauge's deflection at the peak. */
  channels: z.array(z.number()),
  heldMs: z.number(),
  /** From the last moment near the peak to letting go. */
  releaseMs: z.number(),
})
export type Squeeze = z.infer<typeof squeeze>

const evidence = z.object({
  source: z.string(),
  field: fieldName,
  value: senseValue,
  at: timestamp,
  weight: z.number(),
  /** For the grip: the six raw readings, and their deflections. */
  raw: z.array(z.number()).optional(),
  channels: z.array(z.number()).optional(),
})
export type EvidenceView = z.infer<typeof evidence>

export const notableKinds = [
  'trend',
  'nears',
  'crossed',
  'silent',
  'recovered',
  'squeeze',
  'release',
] as const

const chronologyEntry = z.object({
  id: z.int(),
  at: timestamp,
  /** The notables, what authority made of them, what agents did, and changes of the clock. */
  kind: z.enum([...notableKinds, 'impulse', 'intention', 'look', 'note', 'act', 'clock']),
  text: z.string(),
  field: fieldName.optional(),
  /** Set where an agent's attention made it, and not the world. */
  agent: z.string().optional(),
  /** The name of the trace that it came from. */
  replay: z.string().optional(),
  squeeze: squeeze.optional(),
  hasEvidence: z.boolean(),
})
export type ChronologyEntry = z.infer<typeof chronologyEntry>

const replay = z.object({ name: z.string(), share: z.number(), isPlaying: z.boolean() })
const ofReplay = { replay: z.boolean().default(false) }

const listening = z.object({
  address: z.union([z.ipv4(), z.ipv6()]).default('0.0.0.0'),
  port: z.int().min(0).max(65_535),
})
export type Listening = z.infer<typeof listening>

export const senseMethods = {
  'senses.report': {
    summary: 'Takes one reading from a source. A source that is new is added.',
    access: 'adult',
    input: senseReport,
    output: nothing,
  },
  'senses.frames': {
    summary: "Takes frames of the grip's six gauges, and gives the squeezes that ended in them.",
    access: 'adult',
    input: senseFrames,
    output: z.object({ squeezes: z.array(squeeze), vetoed: z.int() }),
  },
  'senses.read': {
    summary: 'What is believed of every field. With `replay`, what your replay has led to.',
    access: 'person',
    input: z.object({ ...ofReplay, plots: z.boolean().default(false) }),
    output: z.object({ fields: z.record(fieldName, belief), replay: replay.nullable() }),
  },
  'senses.grip': {
    summary: 'The last three seconds of the six gauges, as deflections.',
    access: 'person',
    input: z.object(ofReplay),
    output: z.object({
      frames: z.array(z.array(z.number())),
      at: timestamp.nullable(),
      state: z.enum(['unknown', 'rest', 'squeezed', 'vetoed']),
      last: squeeze.nullable(),
    }),
  },
  'senses.sources': {
    summary: "This computer's sources and your own, with their health.",
    access: 'person',
    input: nothing,
    output: z.object({
      sources: z.array(source),
      /** Where sources on the network can report, if the owner has opened a port. */
      listener: listening
        .extend({ urls: z.array(z.string()), failure: failure.nullable() })
        .nullable(),
    }),
  },
  'senses.addSource': {
    summary:
      'Adds a source that is expected to report, or gives one a new token. The token is shown once, and can only report.',
    access: 'adult',
    input: z.object({
      name: sourceName,
      silentAfterSeconds: z.int().min(1).max(604_800).optional(),
    }),
    output: z.object({ name: z.string(), token: z.string() }),
  },
  'senses.removeSource': {
    summary: 'Removes a source, its token and its part in every belief.',
    access: 'adult',
    input: z.object({ name: sourceName }),
    output: nothing,
  },
  'senses.listen': {
    summary:
      "Opens a port on the network that takes sources' reports and nothing else. Null closes it.",
    access: 'owner',
    input: z.object({ on: listening.nullable() }),
    output: z.object({ urls: z.array(z.string()) }),
  },
  'senses.setPresence': {
    summary: 'Switches your presence data on or off. Switching it off erases it.',
    access: 'person',
    input: z.object({ on: z.boolean() }),
    output: nothing,
  },
  'senses.desk': {
    summary:
      'A window tells how long you have been idle. It is dropped unless your presence is on.',
    access: 'person',
    input: z.object({ idleSeconds: z.int().min(0), locked: z.boolean().optional() }),
    output: z.object({ isKept: z.boolean() }),
  },
  'senses.chronology': {
    summary: 'The notables and what came of them, newest first.',
    access: 'person',
    input: z.object({
      field: fieldName.optional(),
      limit: z.int().min(1).max(500).default(50),
      cursor,
    }),
    output: z.object({ entries: z.array(chronologyEntry), next: z.string().optional() }),
  },
  'senses.evidence': {
    summary: 'The readings behind an entry of the chronology.',
    access: 'person',
    input: z.object({ id: z.int() }),
    output: z.object({ entry: chronologyEntry, evidence: z.array(evidence) }),
  },
  'senses.trace': {
    summary: 'The newest raw readings, as a trace that can be replayed.',
    access: 'person',
    input: nothing,
    output: z.object({ trace: z.string() }),
  },
  'senses.replay': {
    summary:
      'Plays a trace, or else the built-in example, apart from the real beliefs. Nothing acts on it.',
    access: 'person',
    input: z.object({
      trace: z.string().optional(),
      name: displayName.optional(),
      /** Plays it all now, where it would take as long as it did. */
      atOnce: z.boolean().default(false),
    }),
    output: replay,
  },
  'senses.endReplay': {
    summary: 'Stops your replay and drops its beliefs.',
    access: 'person',
    input: nothing,
    output: nothing,
  },
} as const satisfies Record<string, Method>
