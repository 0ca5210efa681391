import { expect, test } from 'vitest'
import { describeNeed, type ListedSubject, needsOf, urgentFirst } from './attention.ts'

const subject = (name: string, counts: object | null): ListedSubject => ({
  kind: 'workflow',
  name,
  claims: 5,
  attention: counts && { refuted: 0, waiting: 0, unverified: 0, ...counts },
})

const subjects = [
  subject('fine', {}),
  subject('unread', null),
  subject('unchecked', { unverified: 2 }),
  subject('asking', { waiting: 1, unverified: 1 }),
  subject('broken', { refuted: 1 }),
]

test('refuted comes before waiting, and waiting before unverified', () => {
  expect(urgentFirst(subjects).map(({ name }) => name)).toEqual([
    'broken',
    'asking',
    'unchecked',
    'unread',
    'fine',
  ])
})

test('a subject that cannot be read is never counted as fine', () => {
  expect(needsOf(subjects).map(describeNeed)).toEqual([
    '1 refuted',
    '1 waiting for you',
    '3 unverified',
    '1 could not be read',
  ])
})
