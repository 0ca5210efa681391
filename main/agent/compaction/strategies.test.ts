import fc from 'fast-check'
import { expect, test } from 'vitest'
import { strategies } from '../../contract/index.ts'
import { fitMessages } from '../context/fitting.ts'
import { applyView, projectMessages, readInView, wholeView } from '../context/index.ts'
import { asksModel, planView } from './strategies.ts'

const text = (words) => ({ type: 'text', text: words })
const words = fc.constantFrom(
  'ok',
  'Thanks!',
  'yes',
  'No.',
  'Shall I?',
  'Tell me of olives. '.repeat(20),
)
const call = fc.record({
  id: fc.constantFrom('a', 'b', 'c'),
  name: fc.constantFrom('Read', 'soul_vault'),
  isAnswered: fc.nat(9),
})

/** With reused ids, calls that were cut off, results without calls, and Croft's notices in between. */
const exchange = fc.oneof(
  words.map((said) => [{ role: 'user', blocks: [text(said)] }]),
  words.map((said) => [{ role: 'assistant', blocks: [text(said)] }]),
  fc.constant([
    { role: 'notice', blocks: [{ type: 'remark', kind: 'switched', text: 'Switched.' }] },
  ]),
  fc.array(call, { minLength: 1, maxLength: 12 }).map((calls) => [
    {
      role: 'assistant',
      blocks: calls.map(({ id, name }) => ({ type: 'tool_call', id, name, input: {} })),
    },
    ...calls.map(({ id, name, isAnswered }) => ({
      role: 'tool',
      blocks: [
        {
          type: 'tool_result',
          callId: isAnswered ? id : 'lost',
          name,
          status: 'ok',
          summary: name,
          text: 'line\n'.repeat(80),
        },
      ],
    })),
  ]),
)
const conversations = fc.array(exchange, { maxLength: 70, size: 'max' }).map((exchanges) =>
  [{ role: 'user', blocks: [text('The opening.')] }, ...exchanges.flat()].map((message, at) => ({
    ...message,
    id: `${at}`,
    position: at + 1,
  })),
)
const choices = fc.array(fc.tuple(fc.constantFrom(...strategies), fc.nat(100), fc.boolean()), {
  minLength: 1,
  maxLength: 4,
})

/** Each is made when the conversation had reached some share of its length. */
function viewAfter(placed, made) {
  return made
    .toSorted((one, other) => one[1] - other[1])
    .reduce((view, [strategy, percent, isOpen]) => {
      const next = planView(
        strategy,
        placed.slice(0, Math.ceil((placed.length * percent) / 100)),
        view,
        isOpen,
      )
      return asksModel(strategy)
        ? { ...next, carried: { text: 'A record.', until: next.from } }
        : next
    }, wholeView)
}

function expectAcceptable(messages) {
  const ids = messages.flatMap(({ blocks }) =>
    blocks.flatMap((block) => (block.type === 'tool_call' ? block.id : [])),
  )
  expect(new Set(ids).size).toBe(ids.length)
  expect(messages[0]).toMatchObject({ role: 'user' })
  expect(messages[0].blocks[0].text).toBe('The opening.')

  const faults = messages.filter(({ role, blocks }, at) => {
    const callsOf = (message) =>
      String(message?.blocks.flatMap((block) => (block.type === 'tool_call' ? block.id : [])))
    const resultsOf = (message) =>
      String(message?.role === 'tool' ? message.blocks.map(({ callId }) => callId) : '')
    if (blocks.length === 0) return true
    if (role === 'tool') return resultsOf(messages[at]) !== callsOf(messages[at - 1])
    return callsOf(messages[at]) !== resultsOf(messages[at + 1])
  })
  expect(faults).toEqual([])
}

test('any strategies, in any order, leave a projection that a provider accepts', () => {
  const property = fc.property(conversations, choices, (placed, made) => {
    const kept = applyView(placed, viewAfter(placed, made))
    expectAcceptable(projectMessages(kept))

    const ids = new Set(kept.map(({ id }) => id))
    const spoken = placed.filter(({ role }) => role !== 'notice')
    expect(spoken.slice(-20).filter(({ id }) => !ids.has(id))).toEqual([])
    // A result that lost its call would still be acceptable, as prose, so it is looked for here.
    const parted = spoken.filter(
      ({ role, id }, at) => role === 'tool' && ids.has(id) !== ids.has(spoken[at - 1].id),
    )
    expect(parted).toEqual([])
  })
  fc.assert(property, { seed: 10, numRuns: 300 })
})

test('so does reading only the end of a conversation, and fitting that', () => {
  const property = fc.property(
    conversations,
    choices,
    fc.integer({ min: 1500, max: 6000 }),
    (placed, made, window) => {
      const messages = {
        compaction: () => ({ block: { view: viewAfter(placed, made) } }),
        newestFirst: (_thread, from) => placed.filter(({ position }) => position >= from).reverse(),
        range: () => placed.slice(0, 1),
      }
      const { stored, isPartial } = readInView(messages, {}, window, undefined)
      const fitted = fitMessages(projectMessages(stored), window, isPartial)
      expectAcceptable(fitted.messages)
      expect(stored.at(-1).id).toBe(placed.at(-1).id)
      if (isPartial) expect(fitted.steps).toContain('left out the earlier messages')
    },
  )
  fc.assert(property, { seed: 10, numRuns: 200 })
})

test('a cull never takes a yes, a no, or an "ok" that answers a question', () => {
  const said = [
    'Hello',
    'ok',
    'yes',
    'Thanks!',
    'no',
    'Shall I delete it?',
    'OK.',
    'ok, do it',
    'ok?',
    'I see',
  ]
  const placed = said.map((words, at) => ({
    role: 'user',
    blocks: [text(words)],
    position: at + 1,
  }))
  const kept = applyView(placed, { ...wholeView, culledBefore: 99 }).map(
    ({ blocks }) => blocks[0].text,
  )
  expect(said.filter((words) => !kept.includes(words))).toEqual(['ok', 'Thanks!'])
})
