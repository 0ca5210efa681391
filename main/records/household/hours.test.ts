import { expect, test } from 'vitest'
import { describeHours } from '../../contract/index.ts'
import { closedBy } from './hours.ts'

const hours = {
  monday: { from: '15:00', until: '19:00' },
  tuesday: { from: '15:00', until: '19:00' },
  friday: { from: '20:00', until: '00:00' },
  sunday: { from: '22:00', until: '01:30' },
}

// The 7th of January 2030 is a Monday.
test.each([
  [7, 1, 29, undefined],
  [7, 1, 30, 'today at 15:00'],
  [7, 15, 0, undefined],
  [7, 18, 59, undefined],
  [7, 19, 0, 'tomorrow at 15:00'],
  [8, 1, 0, 'today at 15:00'],
  [8, 20, 0, 'next Friday at 20:00'],
  [11, 23, 59, undefined],
  [12, 0, 0, 'tomorrow at 22:00'],
  [13, 1, 0, 'today at 22:00'],
])('on the %ith at %i:%i the wait is until %s', (day, hour, minute, opening) => {
  expect(closedBy(hours, new Date(2030, 0, day, hour, minute))?.message).toBe(
    opening && `It is time for a break, and you can go on ${opening}.`,
  )
})

test('one day a week, a whole day, no day and no limit', () => {
  const evening = new Date(2030, 0, 7, 20)
  expect(closedBy({ monday: hours.monday }, evening).message).toContain('next Monday at 15:00')
  expect(closedBy({ monday: { from: '00:00', until: '00:00' } }, evening)).toBeUndefined()
  expect(closedBy({}, evening).code).toBe('outside_hours')
  expect(closedBy(null, evening)).toBeUndefined()
})

test('hours read as runs of days', () => {
  expect(describeHours(hours)).toEqual([
    'Monday to Tuesday: 15:00 to 19:00',
    'Wednesday to Thursday: not at all',
    'Friday: 20:00 to midnight',
    'Saturday: not at all',
    'Sunday: 22:00 to 01:30 the next day',
  ])
})
