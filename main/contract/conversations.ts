import { z } from 'zod'
import { failure } from './errors.ts'
import { gatePolicy } from './findings.ts'
import { image, message } from './messages.ts'
import { limits } from './limits.ts'
import { cursor, type Method, nothing, timestamp } from './method.ts'
import { route } from './routes.ts'

const id = z.string()

/** Whether a turn, or the work that it stands for, has yet to end. */
export function isStillOpen(state: string | null | undefined): state is 'running' | 'waiting' {
  return state === 'running' || state === 'waiting'
}

/** `waiting`: an approval or an escalation is open in the inbox. */
export const turnState = z.enum(['running', 'waiting', 'done', 'stopped', 'failed'])
export type TurnState = z.infer<typeof turnState>

const conversation = z.object({
  id,
  title: z.string(),
  agent: z.string(),
  updatedAt: timestamp,
  /** The state of its latest turn; null before the first. */
  state: turnState.nullable(),
})
export type Conversation = z.infer<typeof conversation>

/** The reply so far, which has not passed the gate. `turn.delta` events extend it. */
const draft = z.object({ id: z.string(), text: z.string(), reasoning: z.string() })
export type Draft = z.infer<typeof draft>

const turnOutcome = z.object({
  state: turnState,
  reply: z.string().optional(),
  error: failure.optional(),
})
export type TurnOutcome = z.infer<typeof turnOutcome>

export const conversationMethods = {
  'conversations.create': {
    summary: 'Starts a conversation with an agent.',
    access: 'person',
    input: z.object({ agent: z.string() }),
    output: conversation,
  },
  'conversations.list': {
    summary: 'Your conversations, latest first. `query` keeps those whose title or words hold it.',
    access: 'person',
    input: z.object({
      agent: z.string().optional(),
      query: z.string().optional(),
      limit: z.int().min(1).max(1000).default(100),
      cursor,
    }),
    output: z.object({ conversations: z.array(conversation), next: z.string().optional() }),
  },
  'conversations.read': {
    summary:
      'A conversation as stored. `after` and `before` name messages to read between, and `last` keeps only the newest.',
    access: 'person',
    input: z.object({
      id,
      after: z.string().optional(),
      before: z.string().optional(),
      last: z.int().min(1).optional(),
    }),
    output: conversation.extend({
      messages: z.array(message),
      /** Set where `last` left messages out. */
      hasEarlier: z.boolean().optional(),
      /** Always null under the strict policy. */
      draft: draft.nullable(),
      policy: gatePolicy,
      /** Why the gate ended it. It then takes no more messages. */
      ended: failure.optional(),
      ...route.shape,
    }),
  },
  'conversations.send': {
    summary: 'Says something. During a turn it joins at the next round. `wait` awaits the outcome.',
    access: 'person',
    input: z.object({
      id,
      text: z.string(),
      images: z.array(image).max(limits.imagesPerMessage).optional(),
      wait: z.boolean().optional(),
    }),
    output: turnOutcome,
  },
  'conversations.wait': {
    summary: 'Returns when the latest turn has ended or waits for a person.',
    access: 'person',
    input: z.object({ id }),
    output: turnOutcome,
  },
  'conversations.stop': {
    summary: 'Stops the turn, if there is one, and keeps the text so far.',
    access: 'person',
    input: z.object({ id }),
    output: z.object({ stopped: z.boolean() }),
  },
  'conversations.retry': {
    summary: 'Asks the model again after a turn that failed or was stopped, or in a new branch.',
    access: 'person',
    input: z.object({ id, wait: z.boolean().optional() }),
    output: turnOutcome,
  },
  'conversations.branch': {
    summary: 'Copies the messages that come before `before` into a new conversation.',
    access: 'person',
    input: z.object({ id, before: z.string() }),
    output: conversation,
  },
  'conversations.rename': {
    summary: 'Changes the title.',
    access: 'person',
    input: z.object({ id, title: z.string().trim().min(1, 'must not be empty').max(200) }),
    output: conversation,
  },
  'conversations.export': {
    summary: 'The conversation as Markdown.',
    access: 'person',
    input: z.object({ id }),
    output: z.object({ fileName: z.string(), markdown: z.string() }),
  },
  'conversations.delete': {
    summary: 'Deletes a conversation for good. What the agent saved to memory stays.',
    access: 'person',
    input: z.object({ id }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
