import { expect, test } from 'vitest'
import { describeValue, fieldNames, senseFields } from '../../../contract/index.ts'
import { conditionOf, valueOf } from './sense-words.ts'

test.for(fieldNames.filter((field) => field !== 'idle'))(
  'what is printed of %s can be typed back',
  (field) => {
    const { kind, choices } = senseFields[field]
    for (const value of choices ?? { level: [0, 0.07, 1], switch: [0, 1], count: [0, 3] }[kind]) {
      const printed = describeValue(field, value)
      expect([valueOf(field, printed), valueOf(field, String(value))]).toEqual([value, value])
      expect(conditionOf(`${field} is ${printed}`)).toEqual({ kind: 'is', field, value })
    }
  },
)

test('what is no value of a field is left as typed, for the runtime to refuse', () => {
  for (const typed of ['', '%', '0,6', 'NaN', 'true', '60 °C'])
    expect(valueOf('light', typed)).toBe(typed)
})

test.for([
  'disk above 0.9 and load above 0.5',
  'disk nears 90%',
  'load trend rising',
  'squeeze twice',
  'disk above lots',
  'disk above',
  'dusk above 0.9',
])('no word of "%s" is dropped', (text) => {
  expect(() => conditionOf(text)).toThrow(/A condition reads like|is not a field/)
})
