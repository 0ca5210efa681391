import type { Handlers } from '../../base/caller.ts'
import { plural } from '../../base/text.ts'
import {
  CroftError,
  isStillOpen,
  limits,
  type Parsed,
  type TurnOutcome,
} from '../../contract/index.ts'
import type { NewMessage, Thread, Turn } from '../../records/conversations/index.ts'
import { projectMessages } from '../context/index.ts'
import { createDriver, type Driver } from './driver.ts'
import { createEndings, type Endings } from './endings.ts'
import { isEscalated } from './escalations.ts'
import { endOf } from './gating.ts'
import type { Activity, TurnNeeds } from './needs.ts'
import { withTitles } from './recalled.ts'
import { createWakes, messageOf, type Wake, type Wakes } from './wakes.ts'

export { askingAside } from './asking-aside.ts'
export { withCondensing } from './condensing.ts'
export { askOutsideTurns } from './outside-turns.ts'
export type { MeteringNeeds } from './metered-request.ts'
export type { Activity } from './needs.ts'
export type { Wake } from './wakes.ts'

export interface Turns {
  handlers: Handlers<`conversations.${'read' | 'send' | 'wait' | 'stop' | 'retry' | 'delete'}`>
  /**
   * Tells an agent something in a turn of its own, after the one that is open, if any. It is stored
   * in the caller's transaction. A conversation that the gate has ended is told nothing: false.
   */
  wake(thread: Thread, wake: Wake): boolean
  /** How many more wakes would get a turn there, before it parks. None once the gate has ended it. */
  wakesLeft(thread: Thread): number
  /**
   * Gives an errand its task: a text as from the person, or a wake. Resolves when that turn has
   * ended, however long it waits for a person on the way. The signal stops it, and then it rejects.
   */
  take(thread: Thread, task: string | Wake, signal: AbortSignal): Promise<TurnOutcome>
  /** The listener runs once a turn's end is stored, also for one that a crash had cut off. */
  onEnded: Driver['onEnded']
  /** The listener runs each time that a turn is about to ask for a reply. */
  onRound: Driver['onRound']
  /** What each of an agent's running turns is doing. */
  activitiesOf(agentId: string): Activity[]
  /** The listener runs in the transaction that begins a turn for some wakes. */
  onWoken: Wakes['onWoken']
  /** The listener is asked as a turn ends, however it ends, and its word is stored with that end. */
  onEnding: Endings['listen']
  /** Ends the turns that a crash cut off. Turns that wait for a person go on waiting. */
  recover(): Promise<void>
  /** Gives a turn to the wakes that were still queued when Croft last stopped. */
  answerWakes(): void
  begun: Driver['begun']
  idle(): Promise<void>
  close(): Promise<void>
}

export function createTurns(needs: TurnNeeds): Turns {
  const { store, conversations } = needs
  const { messages, turns } = conversations
  const wakes = createWakes(needs)
  const endings = createEndings(needs)
  const driver = createDriver(needs, wakes, endings)

  function openTurn(thread: Thread): Turn | undefined {
    const turn = turns.latest(thread)
    return isStillOpen(turn?.state) ? turn : undefined
  }

  function isGoingOn(turn: Turn): boolean {
    const driving = driver.driving(turn.thread)
    if (driving) return !driving.signal.aborted
    return driver.isWaitingHere(turn) && !isEscalated(needs, turn.thread)
  }

  /**
   * Calls `next` once the conversation has either a turn that is going on or none. Someone who
   * comes back after a restart and speaks has moved on, so an approval left from before is withdrawn.
   * So is a reply that waits for their word, at any time.
   */
  async function whenReady(
    thread: Thread,
    next: (goingOn: Turn | undefined) => void,
  ): Promise<void> {
    for (;;) {
      const [turn, driving] = [openTurn(thread), driver.driving(thread)]
      if (turn && isGoingOn(turn)) break
      if (driving) await driving.ended
      else if (turn) await driver.stop(turn)
      else break
    }
    const ended = endOf(needs, thread)
    if (ended) throw CroftError.from(ended)
    next(openTurn(thread))
  }

  async function outcomeOf(thread: Thread, wait = true): Promise<TurnOutcome> {
    const driving = wait ? driver.driving(thread) : undefined
    await driving?.ended

    // A wake may have begun another turn since.
    const turn = driving ? turns.byId(driving.turn.id) : turns.latest(thread)
    if (!turn) throw new CroftError('not_found', 'That conversation has had no turn yet.')
    return { state: turn.state, reply: turn.reply, error: turn.error }
  }

  async function stop(thread: Thread): Promise<boolean> {
    const turn = openTurn(thread)
    if (turn) await driver.stop(turn)
    return turn !== undefined
  }

  async function take(thread: Thread, task: string | Wake, signal: AbortSignal) {
    signal.throwIfAborted()
    const over = Promise.withResolvers<undefined>()
    const end = () => over.resolve(undefined)
    const stopListening = driver.onEnded((turn) => turn.thread.id === thread.id && end())
    signal.addEventListener('abort', end)

    try {
      await whenReady(thread, (goingOn) => {
        if (goingOn) throw new CroftError('busy', 'A turn is still going on in that conversation.')
        say(
          thread,
          typeof task === 'string' ? toMessage({ id: thread.id, text: task }) : messageOf(task),
        )
      })
      await over.promise
      // A turn that was just beginning to wait for a person is still open after the first stop.
      while (signal.aborted && (await stop(thread))) continue
      signal.throwIfAborted()
      return await outcomeOf(thread)
    } finally {
      stopListening()
      signal.removeEventListener('abort', end)
    }
  }

  function say(thread: Thread, message: NewMessage): void {
    store.transaction(() => {
      messages.add(thread, message)
      const turn = turns.begin(thread)
      store.afterCommit(() => driver.drive(turn))
    })
  }

  return {
    take,
    onEnded: driver.onEnded,
    onRound: driver.onRound,
    begun: driver.begun,
    idle: driver.idle,
    close: driver.close,
    onWoken: wakes.onWoken,
    wakesLeft: (thread) => (endOf(needs, thread) ? 0 : wakes.left(thread)),
    onEnding: endings.listen,
    answerWakes: () => messages.withQueuedWakes().forEach(driver.answerWakes),

    async recover() {
      for (const turn of turns.running()) await driver.abandon(turn)
    },

    wake(thread, wake) {
      if (endOf(needs, thread)) return false
      wakes.enqueue(thread, wake)
      store.afterCommit(() => driver.answerWakes(thread))
      return true
    },

    activitiesOf: (agentId) =>
      driver
        .all()
        .flatMap(({ turn, activity }) => (turn.thread.agentId === agentId ? activity : [])),

    handlers: {
      'conversations.read'({ id, ...part }, caller) {
        const thread = conversations.find(caller, id)
        const actor = needs.actorOf(needs.callerOf(thread.personId, thread.agentId))
        const policy = needs.gate.policyOf(actor.caller)
        const live = driver.driving(thread)
        const draft = live && !live.isWithheld && policy !== 'strict' ? live.draft : null
        const read = messages.part(thread, part)
        return {
          ...conversations.describe(thread),
          messages: read.messages.map((message) => withTitles(needs, thread, message)),
          ...(read.hasEarlier && { hasEarlier: true }),
          draft: draft && { ...draft },
          policy,
          ended: endOf(needs, thread),
          ...needs.router.describe(actor),
        }
      },

      async 'conversations.send'(input, caller) {
        const thread = conversations.find(caller, input.id)
        const message = toMessage(input)

        await whenReady(thread, (goingOn) => {
          store.transaction(() => {
            conversations.suggestTitle(thread, input.text)
            wakes.unpark(thread)
            if (goingOn) messages.enqueue(thread, message)
            else say(thread, message)
          })
        })
        return outcomeOf(thread, input.wait === true)
      },

      async 'conversations.retry'({ id, wait }, caller) {
        const thread = conversations.find(caller, id)
        await whenReady(thread, (goingOn) => {
          if (goingOn)
            throw new CroftError('busy', 'A turn is still going on in that conversation.')

          const last = projectMessages(messages.of(thread)).at(-1)
          if (!last || last.role === 'assistant') {
            throw new CroftError('invalid_input', 'Nothing in that conversation awaits a reply.', {
              remedy: 'Branch before a reply to have it made again.',
            })
          }
          wakes.unpark(thread)
          driver.drive(turns.begin(thread))
        })
        return outcomeOf(thread, wait === true)
      },

      'conversations.wait': ({ id }, caller) => outcomeOf(conversations.find(caller, id)),

      'conversations.stop': async ({ id }, caller) => ({
        stopped: await stop(conversations.find(caller, id)),
      }),

      async 'conversations.delete'({ id }, caller) {
        const thread = conversations.find(caller, id)
        while (await stop(thread)) continue
        conversations.remove(thread)
        return {}
      },
    },
  }
}

function toMessage({ text, images = [] }: Parsed<'conversations.send'>): NewMessage {
  const hasText = text.trim() !== ''
  if (!hasText && images.length === 0)
    throw new CroftError('invalid_input', 'The message is empty.')

  if (text.length > limits.messageCharacters) {
    const most = plural(limits.messageCharacters, 'character')
    throw new CroftError('too_large', `A message holds at most ${most}.`, {
      remedy: "Put the text in a file in the agent's workspace.",
    })
  }
  if (images.some(({ data }) => Buffer.byteLength(data, 'base64') > limits.imageBytes)) {
    throw new CroftError('too_large', `An image may be at most ${limits.imageBytes / 2 ** 20} MB.`)
  }

  const pictures = images.map((image) => ({ type: 'image' as const, ...image }))
  return { role: 'user', blocks: hasText ? [{ type: 'text', text }, ...pictures] : pictures }
}
