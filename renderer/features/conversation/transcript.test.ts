import { expect, test } from 'vitest'
import { countSettled, rowsOf } from './rows.ts'
import { lastSettled, withDelta, withRead } from './transcript.ts'

const said = (id, more = {}) => ({
  id,
  role: 'user',
  blocks: [{ type: 'text', text: id }],
  ...more,
})
const replied = (id, blocks = [{ type: 'text', text: id }]) => ({ id, role: 'assistant', blocks })
const called = (id) => replied(id, [{ type: 'tool_call', id: 'call', name: 'Read', input: {} }])
const resulted = (id, status) => ({
  id,
  role: 'tool',
  blocks: [{ type: 'tool_result', callId: 'call', name: 'Read', status }],
})

const transcript = (more) => ({
  state: 'running',
  messages: [],
  draft: null,

  ...more,
})
const draft = (text) => ({ id: 'draft', text, reasoning: '' })
const delta = (offset, text) => ({ draftId: 'draft', channel: 'text', offset, text })

test('a delta adds only what the draft lacks', () => {
  const known = transcript({ draft: draft('Hello th') })

  expect(withDelta(known, delta(0, 'Hello')).draft.text).toBe('Hello th')
  expect(withDelta(known, delta(5, ' there')).draft.text).toBe('Hello there')
})

test('a delta after a gap asks for the draft to be read again', () => {
  expect(withDelta(transcript({ draft: draft('He') }), delta(5, ' there'))).toBeNull()
})

test('an answer that deltas overtook does not shorten the draft', () => {
  const known = transcript({ draft: draft('Hello there') })
  expect(withRead(known, transcript({ draft: draft('Hello') })).draft.text).toBe('Hello there')
})

test('a queued message moves to where the runtime put it', () => {
  const known = transcript({ messages: [said('a'), said('b', { queued: true })] })
  const read = transcript({ messages: [replied('reply'), said('b')] })

  const { messages } = withRead(known, read, lastSettled(known))
  expect(messages.map(({ id }) => id)).toEqual(['a', 'reply', 'b'])
})

test('the draft is drawn before what is queued', () => {
  const messages = [said('a'), said('b', { queued: true })]
  const rows = rowsOf(transcript({ messages, draft: draft('Hm') }))
  expect(rows.map(({ message }) => message.id)).toEqual(['a', 'draft', 'b'])
})

test('calls that share an id keep their own results, and a failure follows the reply', () => {
  const rounds = [called('1'), resulted('2', 'failed'), called('3'), resulted('4', 'ok')]
  const rows = rowsOf(transcript({ state: 'done', messages: [...rounds, replied('All done')] }))

  expect(rows.map(({ parts }) => parts[0].status)).toEqual(['failed', 'ok', undefined])
  expect(rows.at(-1)).toMatchObject({ closesReply: true, troubles: [{ status: 'failed' }] })
})

test.each([
  ['running', 'running'],
  ['waiting', 'waiting'],
  ['failed', 'interrupted'],
])('in a turn that is %s, a call with no result is %s', (state, status) => {
  expect(rowsOf(transcript({ state, messages: [called('1')] }))[0].parts).toMatchObject([
    { status },
  ])
})

test('the settled rows and the rest are together the rows of the whole', () => {
  const messages = [
    ...[said('a'), called('b'), resulted('c', 'failed'), replied('d')],
    ...[said('e'), called('f'), said('g'), resulted('h', 'ok'), said('i', { queued: true })],
  ]
  const whole = transcript({ messages, draft: draft('So') })
  const count = countSettled(messages)

  expect(count).toBe(4)
  expect([
    ...rowsOf(transcript({ state: null, messages: messages.slice(0, count) })),
    ...rowsOf({ ...whole, messages: messages.slice(count) }),
  ]).toEqual(rowsOf(whole))
})
