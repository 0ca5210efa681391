import { isStillOpen, scheduleLimits, type ScheduleRun } from '../../contract/index.ts'
import type { Thread } from '../../records/conversations/index.ts'
import { canBackOff, restsUntil, runsBeforeBackOff, unansweredRuns } from './back-off.ts'
import { describeMoment } from './moments.ts'
import type { ScheduleNeeds } from './needs.ts'
import type { RunRecords } from './run-records.ts'
import type { Shelf, Stored } from './stored.ts'
import { describeTiming, isFrequent, runAfter } from './timing.ts'

export interface Firing {
  /** Fires it or passes it over, and plans its next run, all in one transaction. */
  whenDue(schedule: Stored): void
  byHand(schedule: Stored): void
  /** Follows up the runs whose turns have ended. */
  settle(): void
}

const lateMs = 5 * 60_000
/** Left for what a run sets off, such as a workflow's verdict, before its conversation would park. */
const spareWakes = 3

export function createFiring(needs: ScheduleNeeds, shelf: Shelf, runs: RunRecords): Firing {
  const { store, clock, people, conversations, turns, notices } = needs

  function lateness({ timeZone }: Stored, dueAt: string | null): string {
    const isLate = dueAt !== null && clock.now().getTime() - Date.parse(dueAt) > lateMs
    return isLate ? ` (It was due on ${describeMoment(new Date(dueAt), timeZone)}.)` : ''
  }

  function remind(schedule: Stored, dueAt: string | null): void {
    const { personId, recipientId, prompt } = schedule
    const from = recipientId ? `Reminder from ${people.callerOf(personId).person.name}` : 'Reminder'
    const text = prompt + lateness(schedule, dueAt)
    notices.post(recipientId ?? personId, { from, text, isRoutine: true })
    runs.add(schedule.id, dueAt, 'delivered')
  }

  /** Runs share a conversation for a while, so that each sees the last few and no more. */
  function threadFor({ conversationId, personId, name }: Stored, agentId: string): Thread {
    const last = conversationId === null ? undefined : conversations.byId(conversationId)
    const state = last && conversations.turns.latest(last)?.state
    const isBusy = isStillOpen(state)
    if (last && !isBusy && turns.wakesLeft(last) > spareWakes) return last

    const thread = conversations.begin(people.agentCaller(personId, agentId))
    conversations.retitle(thread, name)
    return thread
  }

  function prompt(schedule: Stored, agentId: string, dueAt: string | null): Thread {
    const thread = threadFor(schedule, agentId)
    const maker = schedule.isAgentMade ? 'you' : 'the person'
    const cause = dueAt === null ? 'has been run by hand' : 'is due'
    const heading = `A schedule that ${maker} set up ${cause}. ${describeTiming(schedule)}.`
    runs.add(schedule.id, dueAt, 'running', thread.id)
    turns.wake(thread, {
      title: `Scheduled: ${schedule.name}`,
      text: `${heading}${lateness(schedule, dueAt)}\n\n${schedule.prompt}`,
    })
    return thread
  }

  function fire(schedule: Stored, dueAt: string | null): void {
    const fired = { ...schedule, firedAt: clock.now().toISOString() }
    if (schedule.kind === 'reminder' || schedule.agentId === null) remind(schedule, dueAt)
    else {
      fired.conversationId = prompt(schedule, schedule.agentId, dueAt).id
      fired.unanswered = dueAt === null ? 0 : unansweredRuns(needs, schedule) + 1
    }
    shelf.save(fired)
  }

  function whenDue(schedule: Stored): void {
    const { id, kind, personId, nextAt: dueAt } = schedule
    // No model answers a child outside their hours, so it stays due until those begin.
    if (dueAt === null || (kind === 'prompt' && needs.childRules.closed(personId))) return

    const now = clock.now()
    const nextAt = runAfter(schedule, new Date(dueAt), now)?.toISOString() ?? null
    const state = nextAt === null ? 'ended' : 'on'
    const planned: Stored = { ...schedule, state, nextAt, plannedAt: now.toISOString() }
    const isCrowded = runs.isUnderWay(id) && isFrequent(schedule, now)

    if (isCrowded && runs.of(id, 1)[0]?.state !== 'skipped') runs.add(id, dueAt, 'skipped')
    if (isCrowded || restsUntil(needs, schedule)) shelf.save(planned)
    else fire(planned, dueAt)
  }

  function wordsOnEnd(schedule: Stored, state: ScheduleRun['state']): string | undefined {
    const name = `“${schedule.name}”`
    if (schedule.state === 'failing' && schedule.failures === scheduleLimits.failuresInARow)
      return `${name} has failed ${schedule.failures} times in a row, and is paused.`
    if (state === 'failed') return `${name} has failed. Its past runs say why.`
    if (state === 'stopped') return `${name} was stopped before it had finished.`

    if (schedule.unanswered === runsBeforeBackOff && canBackOff(schedule, clock.now()))
      return `${name} has run. It will run less often until you are back.`
    return schedule.notifies ? `${name} has run.` : undefined
  }

  function followUp(before: Stored, state: ScheduleRun['state']): void {
    const failures = state === 'done' ? 0 : before.failures + Number(state === 'failed')
    const isFailing = before.state === 'on' && failures >= scheduleLimits.failuresInARow
    const schedule: Stored = {
      ...before,
      failures,
      ...(isFailing && { state: 'failing', nextAt: null }),
    }
    shelf.save(schedule)

    const { personId, agentId } = schedule
    const text = wordsOnEnd(schedule, state)
    if (!text || !agentId) return
    const from = people.agentCaller(personId, agentId).agent.name
    notices.post(personId, { from, text, isRoutine: true })
  }

  return {
    whenDue: (schedule) => store.transaction(() => whenDue(schedule)),
    byHand: (schedule) => store.transaction(() => fire(schedule, null)),
    settle: () =>
      store.transaction(() => {
        for (const { scheduleId, state } of runs.close()) {
          const schedule = shelf.byId(scheduleId)
          if (schedule) followUp(schedule, state)
        }
      }),
  }
}
