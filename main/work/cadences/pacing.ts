import { createUnderWay } from '../../base/under-way.ts'
import type { Provider } from '../../contract/index.ts'
import { runsLocally } from '../../models/index.ts'
import type { Turn } from '../../records/conversations/index.ts'
import type { Agenda, Due } from './agenda.ts'
import { type CadenceNeeds, modelOf } from './needs.ts'
import type { Passes, Task } from './passes.ts'
import type { Runner } from './running.ts'

/** Decides when a pass runs: one at a time in the household, and never in the way of a reply. */
export interface Pacer {
  /** A turn is about to ask its model. */
  onRound(turn: Turn): void
  onEnded(turn: Turn): void
  start(): void
  idle(): Promise<void>
  close(): Promise<void>
}

const defaults = { tickMs: 500, roundsBetweenLooks: 10, restAfterFaultMs: 600_000 }

/**
 * How long things must have been quiet. A model on this computer or network keeps one prompt in
 * its cache, so a pass between two messages would make the second reply slow.
 */
function quietMsFor(provider: Provider): number {
  if (provider.kind === 'built-in') return 60_000
  return runsLocally(provider) ? 20_000 : 0
}

/** Such a model may serve one request at a time. */
const isNearby = ({ locality }: Provider) => locality.place !== 'internet'

export function createPacer(
  needs: CadenceNeeds,
  { agenda, passes, runner }: { agenda: Agenda; passes: Passes; runner: Runner },
): Pacer {
  const { conversations, machine, log } = needs
  const underWay = createUnderWay()
  const notBefore = new Map<string, number>()
  let stopTicking: (() => void) | undefined
  let mayBeDue = true
  let lastReplyMs = -Infinity

  type Whose = Pick<Due, 'personId' | 'agentId'>
  const callerOf = ({ personId, agentId }: Whose) => needs.people.agentCaller(personId, agentId)
  const isOn = (whose: Whose) => needs.agents.settingsOf(callerOf(whose)).cadences
  const providerOf = (whose: Whose) => modelOf(needs, callerOf(whose))?.provider

  function track(doing: string, work: Promise<unknown>): void {
    void underWay.track(work.catch((error: unknown) => log.failure(doing, error)))
  }

  async function begin(task: Task): Promise<void> {
    try {
      await runner.begin(task)
    } catch (error) {
      // It stays due, and `cadences.status` says so.
      notBefore.set(task.agentId, machine.steadyMs() + defaults.restAfterFaultMs)
      throw error
    }
  }

  function mayBegin(due: Due): boolean {
    const provider = providerOf(due)
    if (!provider || machine.steadyMs() < (notBefore.get(due.agentId) ?? 0)) return false
    const isInTheWay = ({ thread }: Turn) => isNearby(provider) || thread.id === due.sourceId
    return (
      !conversations.turns.running().some(isInTheWay) &&
      machine.steadyMs() - lastReplyMs >= quietMsFor(provider)
    )
  }

  async function beginNext(): Promise<void> {
    const present = new Set(needs.people.all().map(({ id }) => id))
    const dues = agenda.all().filter(({ personId }) => present.has(personId))
    for (const due of dues.filter((each) => !isOn(each))) agenda.remove(due)
    mayBeDue = dues.length > 0
    if (!mayBeDue || passes.running().length > 0 || needs.restraint.reason()) return

    const next = dues.find((due) => isOn(due) && mayBegin(due))
    if (next) await begin(next)
  }

  /** What a person's turn gives the cadences to read. One that Croft began gives nothing, so idle days cost nothing. */
  function exchangeOf({ thread }: Turn) {
    if (conversations.errandOf(thread.id) || !isOn(thread)) return undefined
    const since = conversations.messages.lastHeardAt(thread)
    const [opening] = conversations.messages.range(thread, since, since + 1)
    const { personId, agentId, id: sourceId } = thread
    return opening && !opening.wake ? { personId, agentId, sourceId, since } : undefined
  }

  return {
    idle: underWay.idle,

    onRound(turn) {
      if (passes.ofConversation(turn.thread.id)) return
      for (const pass of passes.running()) {
        const { watchedTurn, isByHand } = pass.task
        const provider = providerOf(pass.task)
        if (provider && isNearby(provider) && watchedTurn !== turn.id && !isByHand)
          track('stopping a cadence', runner.stop(pass, true))
      }

      if (turn.rounds === 0 || turn.rounds % defaults.roundsBetweenLooks > 0) return
      const [exchange, provider] = [exchangeOf(turn), providerOf(turn.thread)]
      const isShared =
        provider &&
        runsLocally(provider) &&
        needs.router.replies(needs.actorOf(callerOf(turn.thread)))[0]?.provider.id === provider.id
      if (exchange && provider && !isShared)
        track(
          'beginning a cadence',
          begin({ ...exchange, cadence: 'subconscious', interruptions: 0, watchedTurn: turn.id }),
        )
    },

    onEnded(turn) {
      mayBeDue = true
      const pass = passes.ofConversation(turn.thread.id)
      if (pass) {
        runner.finish(pass, turn)
        return
      }

      lastReplyMs = machine.steadyMs()
      const exchange = turn.state === 'done' ? exchangeOf(turn) : undefined
      if (exchange)
        agenda.countTurn(exchange, conversations.messages.sinceLastReply(turn.thread)[0]?.pressure)
    },

    start() {
      stopTicking ??= machine.every(defaults.tickMs, () => {
        if (mayBeDue && underWay.isEmpty()) track('beginning a cadence', beginNext())
      })
    },

    close() {
      stopTicking?.()
      return underWay.idle()
    },
  }
}
