import { expect, test, vi } from 'vitest'
import { terminalLimits } from '../../../main/contract/index.ts'
import { createTyping, pasteable } from './typing.ts'

test('keys wait for the call before them, and an oversized paste is refused whole', async () => {
  const first = Promise.withResolvers()
  const send = vi.fn().mockReturnValueOnce(first.promise)
  const onFailure = vi.fn()
  const type = createTyping(send, onFailure)
  const sent = () => send.mock.calls.map(([{ data }]) => data)

  for (const data of ['l', 's', 'x'.repeat(terminalLimits.writeCharacters + 1), '\r']) type(data)
  expect(sent()).toEqual(['l'])
  expect(onFailure.mock.calls).toMatchObject([[{ code: 'too_large' }]])

  first.resolve({})
  await expect.poll(sent).toEqual(['l', 's\r'])
})

test('a paste cannot end itself early', () => {
  expect(pasteable('a\tb\x1b[201~\x03c\r\n')).toBe('a\tb[201~c\r\n')
})
