import { z } from 'zod'
import { failure } from './errors.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { locality } from './providers.ts'
import { describeDollars } from './wording.ts'

export const councilLimits = {
  fewestMembers: 2,
  mostMembers: 6,
  /** How many sit on a council for which nobody was named. */
  usualMembers: 3,
  rounds: 10,
  /** For each person. */
  sittingAtOnce: 3,
  questionCharacters: 8000,
  materialCharacters: 60_000,
  /** Of one member's words, as the others are shown them. */
  quotedCharacters: 6000,
  /** The cap of a review for which none was given, in US dollars. */
  reviewDollars: 0.5,
}

/** One of your agents, or one of your models with no identity and no memory. */
const memberChoice = z.union([
  z.strictObject({ agent: z.string() }),
  z.strictObject({ model: z.string() }),
])
export type MemberChoice = z.infer<typeof memberChoice>

const reviewSubject = z.discriminatedUnion('kind', [
  /** An open proposal or escalation. */
  z.object({ kind: z.literal('inbox'), id: z.string() }),
  z.object({ kind: z.literal('note'), id: z.string() }),
  z.object({
    kind: z.literal('text'),
    text: z.string().trim().min(1, 'must not be empty').max(councilLimits.materialCharacters),
    title: z.string().trim().min(1).max(200).optional(),
  }),
])
export type ReviewSubject = z.infer<typeof reviewSubject>

export const advice = z.enum(['approve', 'revise', 'reject'])
export type Advice = z.infer<typeof advice>

/** `interrupted`: Croft stopped during it. `failed`: it came to no synthesis. */
const councilState = z.enum(['running', 'done', 'failed', 'cancelled', 'interrupted'])
export type CouncilState = z.infer<typeof councilState>

/** One thing that one member was asked for. */
const contribution = z.object({
  id: z.int(),
  stage: z.enum(['answer', 'criticism', 'synthesis']),
  member: z.string(),
  state: z.enum(['pending', 'running', 'done', 'failed', 'stopped', 'skipped']),
  text: z.string().optional(),
  error: failure.optional(),
  /** What the gate doubted, and what was cut. */
  warnings: z.array(z.string()),
  model: z.object({ name: z.string(), locality }).optional(),
  /** In US dollars. Null where it is unknown. */
  cost: z.number().nullable(),
})
export type Contribution = z.infer<typeof contribution>

/** Where a member stands, in its own words. The writer of the synthesis has no hand in it. */
const position = z.object({
  member: z.string(),
  /** `unknown`: it failed, or did not say. */
  stance: z.enum(['agrees', 'dissents', 'unknown']),
  dissent: z.string().optional(),
  /** In a review, its last word. Null if it gave none. */
  advice: advice.nullable(),
})
export type Position = z.infer<typeof position>

const councilRound = z.object({
  number: z.int(),
  /** What the person added for this round. */
  followUp: z.string().optional(),
  state: councilState,
  error: failure.optional(),
  /** The id of the answer or synthesis that the person picked. */
  picked: z.int().optional(),
  contributions: z.array(contribution),
  positions: z.array(position),
})
export type CouncilRound = z.infer<typeof councilRound>

const councilSummary = z.object({
  id: z.string(),
  kind: z.enum(['question', 'review']),
  title: z.string(),
  /** That of its last round. */
  state: councilState,
  at: timestamp,
})
export type CouncilSummary = z.infer<typeof councilSummary>

const council = councilSummary.extend({
  question: z.string(),
  subject: reviewSubject.optional(),
  members: z.array(z.object({ name: z.string(), kind: z.enum(['agent', 'model']) })),
  /** None of its words go to a model on the internet. */
  localOnly: z.boolean(),
  /** In US dollars, over all its rounds. */
  cap: z.number().nullable(),
  allowUnpriced: z.boolean(),
  /** Null where any part of it is unknown. */
  cost: z.number().nullable(),
  knownCost: z.number(),
  rounds: z.array(councilRound),
})
export type Council = z.infer<typeof council>

const id = z.string()
const question = z.string().trim().max(councilLimits.questionCharacters)
const cap = z.number().min(0).max(1000)
/** Answers when the round has ended. */
const wait = z.boolean().optional()

const terms = {
  /** The first writes the synthesis. Unless given: your agents, and then your models. */
  members: z
    .array(memberChoice)
    .min(councilLimits.fewestMembers)
    .max(councilLimits.mostMembers)
    .optional(),
  /** Under a cap, also asks models with no known price. The cap cannot count what they cost. */
  allowUnpriced: z.boolean().default(false),
  localOnly: z.boolean().default(false),
  wait,
}

export const councilMethods = {
  'councils.ask': {
    summary: 'Puts a question to several agents or models: answers, criticism, then a synthesis.',
    access: 'adult',
    input: z.object({
      question: question.min(1, 'must not be empty'),
      cap: cap.optional(),
      ...terms,
    }),
    output: council,
  },
  'councils.review': {
    summary: 'Has a council review a proposal, an escalation or a plan. It decides nothing.',
    access: 'adult',
    input: z.object({
      subject: reviewSubject,
      question: question.default(''),
      cap: cap.default(councilLimits.reviewDollars),
      ...terms,
    }),
    output: council,
  },
  'councils.list': {
    summary: 'Your councils, newest first. With `about`, the reviews of that inbox item or note.',
    access: 'adult',
    input: z.object({
      about: z.string().optional(),
      limit: z.int().min(1).max(200).default(50),
      cursor,
    }),
    output: z.object({ councils: z.array(councilSummary), next: z.string().optional() }),
  },
  'councils.read': {
    summary: 'A council, with every round.',
    access: 'adult',
    input: z.object({ id, wait }),
    output: council,
  },
  'councils.pick': {
    summary: 'Picks an answer or a synthesis of the last round, for the next to start from.',
    access: 'adult',
    input: z.object({ id, contribution: z.int().nullable() }),
    output: council,
  },
  'councils.again': {
    summary: 'Starts another round, from what was picked, or else from the last synthesis.',
    access: 'adult',
    input: z.object({ id, followUp: question.optional(), cap: cap.optional(), wait }),
    output: council,
  },
  'councils.cancel': {
    summary: 'Stops the round that is running. What was finished is kept.',
    access: 'adult',
    input: z.object({ id }),
    output: council,
  },
  'councils.delete': {
    summary: 'Stops and deletes a council.',
    access: 'adult',
    input: z.object({ id }),
    output: nothing,
  },
} as const satisfies Record<string, Method>

export function describeSpending({ cost, knownCost, cap }: Council): string {
  const known = describeDollars(knownCost)
  const unknown = knownCost > 0 ? `Cost unknown, at least ${known}` : 'Cost unknown'
  const spent = cost === null ? unknown : `Cost ${known}`
  return cap === null ? spent : `${spent}, with a cap of ${describeDollars(cap)}`
}

export function describeStance({ stance, dissent }: Position): string {
  return dissent ?? (stance === 'agrees' ? 'No dissent.' : 'Did not say whether it dissents.')
}
