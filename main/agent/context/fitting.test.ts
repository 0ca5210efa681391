import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sum } from '../../base/sums.ts'
import { fitMessages } from './fitting.ts'
import { tokensInMessage } from './tokens.ts'

const words = (count, mark = '') => `${mark} ${'word '.repeat(count)}end`
const user = (text) => ({ role: 'user', blocks: [{ type: 'text', text }] })
const reply = (text) => ({ role: 'assistant', blocks: [{ type: 'text', text }] })
const round = (id, text, content = '') => [
  { role: 'assistant', blocks: [{ type: 'tool_call', id, name: 'Read', input: { content } }] },
  { role: 'tool', blocks: [{ type: 'tool_result', callId: id, name: 'Read', status: 'ok', text }] },
]
const size = (messages) => sum(messages, tokensInMessage)
const chat = (turns) =>
  Array.from({ length: turns }, (_, turn) => [
    user(words(30, `Q${turn}`)),
    reply(words(30, `A${turn}`)),
  ]).flat()
const firstWord = ({ blocks }) => blocks[0].text.split(' ')[0]

test('what fits is left alone', () => {
  expect(fitMessages(chat(3), 10_000)).toEqual({ messages: chat(3), steps: [] })
})

test('old tool results go first, the newest five stay, and no message is left out', () => {
  const rounds = Array.from({ length: 8 }, (_, id) => round(`c${id}`, words(500)))
  const messages = [user('go'), ...rounds.flat()]

  const fitted = fitMessages(messages, size(messages) - 100)

  expect(fitted.steps).toEqual(['trimmed 3 tool results'])
  expect(fitted.messages.slice(7)).toEqual(messages.slice(7))
  expect(fitted.messages[2].blocks[0].text).toContain('Croft cleared')
})

test('a result larger than the window keeps its start and its end', () => {
  const { messages, steps } = fitMessages([user('go'), ...round('c', words(20_000, 'START'))], 5000)

  expect(steps).toEqual(['trimmed 1 tool result'])
  expect(messages[2].blocks[0].text).toMatch(/^START.*Croft left out \d+ characters.*end$/s)
})

test('then the window slides: the opening and the last 20 stay, from where the person spoke', () => {
  const messages = [...chat(50), user('Now?')]

  const fitted = fitMessages(messages, size(messages.slice(-30)))

  expect(firstWord(fitted.messages[0])).toBe('Q0')
  expect(fitted.messages[1].role).toBe('user')
  expect(fitted.messages.slice(-20)).toEqual(messages.slice(-20))
  expect(fitted.steps).toEqual([
    `left out ${messages.length - fitted.messages.length} earlier messages`,
  ])
})

test('the cut stays put for several turns, so that a prefix cache lasts', () => {
  const starts = Array.from({ length: 20 }, (_, more) =>
    firstWord(fitMessages([...chat(50 + more), user('Now?')], 2500).messages[1]),
  )
  expect(new Set(starts).size).toBeLessThanOrEqual(5)
})

test('with no room at all it gives up', () => {
  expect(fitMessages([user(words(100))], 10)).toBeUndefined()
})

test('any conversation fits, keeps its opening and its question, and parts no call from its result', () => {
  const length = fc.oneof(
    { weight: 8, arbitrary: fc.nat(60) },
    { weight: 1, arbitrary: fc.nat(6000) },
  )
  const turn = fc.record({
    asked: length,
    rounds: fc.array(fc.tuple(length, length), { maxLength: 8 }),
    said: length,
  })

  fc.assert(
    fc.property(
      fc.array(turn, { minLength: 1, maxLength: 15 }),
      fc.integer({ min: 600, max: 9000 }),
      (turns, room) => {
        const messages = turns
          .flatMap(({ asked, rounds, said }, number) => [
            user(words(asked, `Q${number}`)),
            ...rounds.flatMap(([input, result], id) =>
              round(`c${number}-${id}`, words(result), words(input)),
            ),
            reply(words(said)),
          ])
          .slice(0, -1)
        const before = structuredClone(messages)

        const fitted = fitMessages(messages, room)

        expect(size(fitted.messages)).toBeLessThanOrEqual(room)
        expect(fitted.steps.length > 0).toBe(size(before) > room)
        expect(firstWord(fitted.messages[0])).toBe('Q0')
        expect(firstWord(fitted.messages.findLast(({ role }) => role === 'user'))).toBe(
          `Q${turns.length - 1}`,
        )
        expect(fitted.messages.at(-1).role).toBe(before.at(-1).role)
        for (const [index, { blocks }] of [...fitted.messages, user('')].entries()) {
          expect(blocks[0].callId).toBe(fitted.messages[index - 1]?.blocks[0].id)
        }
        expect(messages).toEqual(before)
      },
    ),
    { seed: 5, numRuns: 200 },
  )
})
