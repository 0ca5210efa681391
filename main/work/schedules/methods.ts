import type { Handlers } from '../../base/caller.ts'
import { CroftError, scheduleLimits } from '../../contract/index.ts'
import { type Book, type BookParts, runsShown } from './book.ts'
import type { Firing } from './firing.ts'
import type { ScheduleNeeds } from './needs.ts'
import type { Stored } from './stored.ts'
import { describeTiming, firstRun, readTiming, runsFrom } from './timing.ts'

interface MethodParts extends BookParts {
  book: Book
  firing: Firing
  isKeepingTime: () => boolean
}

export function createScheduleMethods(
  { clock, turns }: ScheduleNeeds,
  { book, shelf, runs, recipients, firing, isKeepingTime }: MethodParts,
): Handlers<`schedules.${string}`> {
  function requireReady(schedule: Stored): void {
    const { id, recipientId, firedAt } = schedule
    book.requireWelcome(schedule)
    if (runs.isUnderWay(id)) {
      throw new CroftError('busy', 'Its last run has not ended.', {
        remedy: 'Answer or stop it in its conversation.',
      })
    }
    const sinceMs = firedAt === null ? Infinity : clock.now().getTime() - Date.parse(firedAt)
    if (recipientId !== null && sinceMs < scheduleLimits.leastSecondsToOthers * 1000)
      throw new CroftError('too_fast', 'Someone else can be reminded at most once an hour.')
  }

  return {
    async 'schedules.create'(input, caller) {
      const draft = await book.draft(caller, input)
      book.add(draft)
      return book.show(draft, caller.person.id)
    },

    async 'schedules.preview'(input) {
      const timed = await readTiming(input, clock.now())
      const next = runsFrom(timed, firstRun(timed, clock.now()), runsShown)
      return { described: describeTiming(timed), nextRuns: next.map((run) => run.toISOString()) }
    },

    'schedules.list': (_, { person }) => ({
      schedules: shelf.seenBy(person.id).map((schedule) => book.show(schedule, person.id)),
      refused: recipients.refusedBy(person.id),
      isKeepingTime: isKeepingTime(),
    }),

    'schedules.update': async (input, caller) =>
      book.show(await book.change(caller, input), caller.person.id),

    async 'schedules.run'({ id, wait }, caller) {
      const schedule = book.own(caller, id)
      requireReady(schedule)
      firing.byHand(schedule)

      const [begun] = runs.of(id, 1)
      if (wait && begun?.conversationId)
        await turns.handlers['conversations.wait']({ id: begun.conversationId }, caller)
      const run = runs.of(id).find((each) => each.id === begun?.id)
      if (run) return run
      throw new CroftError('not_found', 'That schedule was deleted while it ran.')
    },

    'schedules.runs': ({ id }, caller) => ({ runs: runs.of(book.own(caller, id).id) }),

    'schedules.delete'({ id }, caller) {
      const schedule = shelf.byId(id)
      if (schedule?.recipientId === caller.person.id) recipients.decline(schedule)
      else shelf.remove(book.own(caller, id))
      return {}
    },

    'schedules.refuse'({ from, isRefused }, caller) {
      recipients.refuse(caller, from, isRefused)
      return { refused: recipients.refusedBy(caller.person.id) }
    },
  }
}
