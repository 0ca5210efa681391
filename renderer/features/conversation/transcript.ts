import type {
  Block,
  Conversation,
  CroftEvent,
  Draft,
  Failure,
  GatePolicy,
  Message,
  Output,
  Route,
} from '../../../main/contract/index.ts'

type Delta = Extract<CroftEvent, { type: 'turn.delta' }>

/** A conversation as the window knows it. */
export interface Transcript extends Conversation, Route {
  messages: Message[]
  /** A long one is shown from its end, while what came before is still being read. */
  hasEarlier?: boolean
  draft: Draft | null
  policy: GatePolicy
  ended?: Failure
}

/** A run that the agent launched can wait for a yes long after its turn has ended. */
export function mayAwaitApproval({ state, messages }: Transcript): boolean {
  const launches = (block: Block) =>
    block.type === 'tool_call' && ['workflows', 'dispatch'].includes(block.name)
  return state === 'waiting' || messages.some(({ blocks }) => blocks.some(launches))
}

/** The message to read on from. Queued ones may yet move, so they are always read again. */
export function lastSettled(transcript: Transcript | undefined): string | undefined {
  return transcript?.messages.findLast(({ queued }) => !queued)?.id
}

/** Takes in the answer to `conversations.read`, which was asked for what follows `after`. */
export function withRead(
  known: Transcript | undefined,
  read: Output<'conversations.read'>,
  after: string | undefined,
): Transcript {
  const before = known?.messages ?? []
  const kept = before.slice(0, before.findIndex(({ id }) => id === after) + 1)

  const draft = fuller(known?.draft, read.draft)
  const hasEarlier = after === undefined ? read.hasEarlier : known?.hasEarlier
  return { ...read, messages: [...kept, ...read.messages], draft, hasEarlier }
}

/** Deltas may have overtaken the answer on its way here. */
function fuller(known: Draft | null | undefined, read: Draft | null): Draft | null {
  if (!read || known?.id !== read.id) return read

  const longer = (one: string, other: string) => (one.length > other.length ? one : other)
  return {
    id: read.id,
    text: longer(known.text, read.text),
    reasoning: longer(known.reasoning, read.reasoning),
  }
}

/** Null where text before the delta was missed, and the draft has to be read again. */
export function withDelta(known: Transcript, delta: Delta): Transcript | null {
  const { draftId, channel, offset, text } = delta

  const draft = known.draft?.id === draftId ? known.draft : { id: draftId, text: '', reasoning: '' }
  const soFar = draft[channel]
  if (offset > soFar.length) return null

  const extended = soFar + text.slice(soFar.length - offset)
  return { ...known, draft: { ...draft, [channel]: extended } }
}
