import { expect, test } from 'vitest'
import { createLinkCodes } from './link-codes.ts'

test('a code works for ten minutes and no longer', () => {
  let minutes = 0
  const codes = createLinkCodes({ now: () => new Date(minutes * 60_000) }, () => true)
  const caller = { person: { id: '1', name: 'Ada', role: 'owner' } }
  const [early, late] = [codes.issue(caller), codes.issue(caller)]

  minutes = 9
  expect(codes.redeem(early)).toBe(caller)
  minutes = 10
  expect(() => codes.redeem(late)).toThrow('expired')
})
