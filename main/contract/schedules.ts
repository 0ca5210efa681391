import { z } from 'zod'
import { failure } from './errors.ts'
import { type Method, nothing, timestamp } from './method.ts'

export const scheduleLimits = {
  leastSeconds: 60,
  mostSeconds: 366 * 86_400,
  /** Between two reminders of one schedule to someone else. */
  leastSecondsToOthers: 3600,
  nameCharacters: 120,
  promptCharacters: 8000,
  /** Of one person. As many again are kept once they have ended. */
  schedules: 200,
  runsKept: 50,
  failuresInARow: 3,
} as const

/** A `prompt` gives an agent a turn. A `reminder` shows its words to a person, and asks no model. */
const kind = z.enum(['prompt', 'reminder'])
export type ScheduleKind = z.infer<typeof kind>

const timing = z.union([
  z.object({ at: timestamp }),
  z.object({ everySeconds: z.int() }),
  z.object({ cron: z.string() }),
])
export type Timing = z.infer<typeof timing>

const timingInput = z.object({
  /** ISO 8601. Without an offset it is a time in `timeZone`. */
  at: z.string().max(100).optional(),
  /** One moment in English words, such as "Friday at 5pm". */
  when: z.string().max(200).optional(),
  everySeconds: z
    .int()
    .min(scheduleLimits.leastSeconds, `must be at least ${scheduleLimits.leastSeconds}`)
    .max(scheduleLimits.mostSeconds, `must be at most ${scheduleLimits.mostSeconds}`)
    .optional(),
  cron: z.string().max(200).optional(),
  /** Such as "Europe/Berlin". The machine's, if left out. */
  timeZone: z.string().max(100).optional(),
})
export type TimingInput = z.infer<typeof timingInput>

const run = z.object({
  id: z.int(),
  at: timestamp,
  /** Null for a run by hand. */
  dueAt: timestamp.nullable(),
  /** `waiting`: for a person's answer. `skipped`: the run before it had not ended. */
  state: z.enum(['running', 'waiting', 'done', 'failed', 'stopped', 'skipped', 'delivered']),
  /** Both go when their conversation is deleted. */
  conversationId: z.string().optional(),
  reply: z.string().optional(),
  error: failure.optional(),
})
export type ScheduleRun = z.infer<typeof run>

/** `failing`: paused after repeated errors. `declined`: by the person whom it reminds. */
const state = z.enum(['on', 'paused', 'failing', 'ended', 'declined'])
export type ScheduleState = z.infer<typeof state>

const schedule = z.object({
  id: z.string(),
  kind,
  name: z.string(),
  prompt: z.string(),
  /** The agent that takes the prompt, or that set the reminder up. */
  agent: z.string().optional(),
  isAgentMade: z.boolean(),
  /** Set on a reminder that you address to someone else. */
  to: z.string().optional(),
  /** Set on a reminder that someone else addresses to you. */
  from: z.string().optional(),
  timing,
  timeZone: z.string(),
  /** The timing in plain words. */
  described: z.string(),
  state,
  /** Up to three. */
  nextRuns: z.array(timestamp),
  /** It runs less often for now, because its person has not been back. */
  isBackingOff: z.boolean(),
  backsOff: z.boolean(),
  notifies: z.boolean(),
  lastRun: run.optional(),
})
export type Schedule = z.infer<typeof schedule>

const id = z.string()
const words = (most: number) =>
  z.string().trim().min(1, 'must not be empty').max(most, `must be at most ${most} characters`)
const name = words(scheduleLimits.nameCharacters)
const prompt = words(scheduleLimits.promptCharacters)
const refusals = z.object({ refused: z.array(z.string()) })

export const scheduleMethods = {
  'schedules.create': {
    summary:
      'Makes a prompt for an agent, or a reminder. Give one of `at`, `when`, `everySeconds` and `cron`.',
    access: 'person',
    input: timingInput.extend({
      agent: z.string().optional(),
      name,
      prompt,
      kind: kind.default('prompt'),
      /** The person whom a reminder is for. */
      to: z.string().optional(),
      backsOff: z.boolean().default(true),
      /** Whether a prompt's good end is told in a notice. A failure always is. */
      notifies: z.boolean().default(true),
    }),
    output: schedule,
  },
  'schedules.preview': {
    summary: 'A timing in plain words, with its first runs. Changes nothing.',
    access: 'person',
    input: timingInput,
    output: schedule.pick({ described: true, nextRuns: true }),
  },
  'schedules.list': {
    summary: 'Your schedules, and the reminders that others address to you, the soonest first.',
    access: 'person',
    input: nothing,
    output: refusals.extend({
      schedules: z.array(schedule),
      /** False in a command that owns the home for a moment, where nothing fires by itself. */
      isKeepingTime: z.boolean(),
    }),
  },
  'schedules.update': {
    summary: 'Changes, pauses or resumes a schedule, at once.',
    access: 'person',
    input: timingInput.extend({
      id,
      name: name.optional(),
      prompt: prompt.optional(),
      isOn: z.boolean().optional(),
      backsOff: z.boolean().optional(),
      notifies: z.boolean().optional(),
    }),
    output: schedule,
  },
  'schedules.run': {
    summary: 'Fires a schedule by hand. Its own times stay as they are.',
    access: 'person',
    input: z.object({ id, wait: z.boolean().optional() }),
    output: run,
  },
  'schedules.runs': {
    summary: "A schedule's past runs with their results, newest first.",
    access: 'person',
    input: z.object({ id }),
    output: z.object({ runs: z.array(run) }),
  },
  'schedules.delete': {
    summary: 'Deletes a schedule of yours, or declines a reminder that is addressed to you.',
    access: 'person',
    input: z.object({ id }),
    output: nothing,
  },
  'schedules.refuse': {
    summary: "Refuses a person's reminders, those that are set up too, or takes new ones again.",
    access: 'person',
    input: z.object({ from: z.string(), isRefused: z.boolean().default(true) }),
    output: refusals,
  },
} as const satisfies Record<string, Method>
