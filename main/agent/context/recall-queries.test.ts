import { expect, test } from 'vitest'
import { queriesFor } from './recall-queries.ts'

const said = (text, more = {}) => ({ role: 'user', blocks: [{ type: 'text', text }], ...more })
const dialogue = (texts) => texts.flatMap((text) => [said(text), { role: 'assistant', blocks: [] }])
const topic = 'Which school does my nephew Robin go to?'
const other = 'When was the boiler last serviced by anyone?'

test.each([
  [['Hello there!'], []],
  [[topic, other], [other]],
  [[other, topic, 'Yes, please'], [topic]],
  [
    [other, topic, 'His age?', 'and his birthday?'],
    [`and his birthday?\nHis age?\n${topic}`, 'and his birthday?'],
  ],
  [
    [topic, '誕生日は？'],
    [`誕生日は？\n${topic}`, '誕生日は？'],
  ],
])('%j is searched for as %j', (texts, queries) => {
  expect(queriesFor(dialogue(texts))).toEqual(queries)
})

test('a wake asks for nothing, a queued message waits, and a paste keeps the question after it', () => {
  expect(queriesFor([...dialogue([topic]), said('Run 7 ended', { wake: {} })])).toEqual([])
  expect(queriesFor([said(topic), said(other, { queued: true })])).toEqual([topic])
  expect(queriesFor([said(`${'row '.repeat(9000)}${topic}`)])[0].slice(0, 500)).toContain(topic)
})
