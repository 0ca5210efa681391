import { z } from 'zod'
import { turnState } from './conversations.ts'
import { failure } from './errors.ts'
import { download } from './models.ts'
import { runState } from './runs.ts'

const conversationId = z.string()

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  /** `id` numbers the stored events. Those without one are not stored, and never replayed. */
  return z.object({ type: z.literal(type), id: z.int().optional(), ...shape })
}

/** Events announce; stored ones carry no note or message text. Ask the methods for that. */
export const croftEvent = z.discriminatedUnion('type', [
  event('home.changed', {}),
  event('people.changed', {}),
  /** Some of this person's tokens have ended. A stream that rests on one of them ends too. */
  event('sessions.changed', {}),
  event('shares.changed', {}),
  event('access.changed', {}),
  event('children.changed', {}),
  event('visits.changed', {}),
  event('providers.changed', {}),
  /** A download began or ended, a file came or went, or the built-in model was loaded or unloaded. */
  event('models.changed', {}),
  /** A few times a second during a download. */
  event('models.progress', { download }),
  event('usage.changed', {}),
  event('agents.changed', {}),
  event('folders.changed', {}),
  event('inbox.changed', {}),
  event('actions.changed', {}),
  /** A policy or a false alarm. */
  event('gate.changed', {}),
  /** The audit log grew. It is not stored. */
  event('audit.changed', {}),
  event('grants.changed', {}),
  event('tasks.changed', {}),
  /** A pass of a cadence began or ended. */
  event('cadences.changed', {}),
  event('wall.changed', {}),
  event('terminals.changed', {}),
  event('tokens.changed', {}),
  event('toolServers.changed', {}),
  /** A workflow or a custom step was published, sealed or put away. */
  event('workflows.changed', {}),
  event('run.changed', { runId: z.string(), state: runState }),
  /** A few times a second while a run's log grows. */
  event('run.progress', { runId: z.string() }),
  event('projects.changed', {}),
  event('packs.changed', {}),
  /** A change to a project has moved on, or Croft began or ended some work on one. */
  event('changes.changed', {}),
  event('pools.changed', {}),
  event('councils.changed', {}),
  /** For the owner. It also comes twice a second while a backup is made, verified or unpacked. */
  event('backups.changed', {}),
  event('claims.changed', {}),
  event('claims.switched', {}),
  /** An import ended or was undone, and a few times a second while one is under way. */
  event('imports.changed', {}),
  /** One of yours, or a reminder to you, was changed or has run. It is not stored. */
  event('schedules.changed', {}),
  /** Your sources, rules, notices, chronology or atmospheres. Readings announce nothing. */
  event('senses.changed', {}),
  /** A window shows it as it comes. It is not stored; `notices.list` has it. */
  event('notice.shown', { from: z.string(), text: z.string() }),
  event('vault.changed', { vault: z.string() }),
  event('sync.changed', { vault: z.string() }),
  event('note.changed', {
    vault: z.string(),
    note: z.string(),
    revision: z.string().nullable(),
    author: z.string(),
  }),
  /** Created, renamed or deleted. */
  event('conversation.changed', { conversationId }),
  event('message.added', { conversationId, messageId: z.string() }),
  event('turn.changed', { conversationId, state: turnState }),
  /** A request to the model failed and will be tried again. The draft so far is void. */
  event('turn.strain', {
    conversationId,
    attempt: z.int(),
    attempts: z.int(),
    delayMs: z.number(),
    error: failure,
  }),
  /** `offset` is the length of that channel of the draft before this text. */
  event('turn.delta', {
    conversationId,
    draftId: z.string(),
    channel: z.enum(['text', 'reasoning']),
    offset: z.int(),
    text: z.string(),
    /** Set where entries bind the agent, so that the gate may well hold this text back. */
    isGoverned: z.boolean().optional(),
  }),
  /** Events were missed and cannot be replayed: read everything again. */
  event('stream.reset', {}),
  /** A client's own word that it lost the runtime. `stream.reset` follows when it is back. */
  event('stream.lost', { error: failure }),
  /** The native menu asks the window to run an entry of the command table. */
  event('window.command', { command: z.string() }),
])
export type CroftEvent = z.infer<typeof croftEvent>
