import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dateIn, writtenDay } from '../days.ts'
import { periodsIn } from '../ranking/periods.ts'
import { linesOfNote, packed } from './passages.ts'

const passagesOf = (body) => packed(linesOfNote(body, undefined))

test('every word of a note is whole in some passage, and no passage is long', () => {
  const word = fc.stringMatching(/^[a-z東京🐈]{1,6}$/u)
  const gap = fc.constantFrom(' ', ' ', '. ', '\n', '\r\n\r\n', '。', '')
  fc.assert(
    fc.property(fc.array(fc.tuple(word, gap), { maxLength: 600, size: 'max' }), (parts) => {
      const texts = passagesOf(parts.flat().join('')).map(({ text }) => text)
      const all = texts.join('\n')
      expect(parts.filter(([each]) => !all.includes(each))).toEqual([])
      expect(texts.filter((text) => text.length > 901 || !text.isWellFormed())).toEqual([])
    }),
    { seed: 7, numRuns: 60 },
  )
  expect(passagesOf(`${'一'.repeat(449)}咖啡${'一'.repeat(449)}`).at(1).text).toContain('咖啡')
})

test('a dated heading dates what follows, and a date in passing does not', () => {
  const aside = `We spoke at length about the flood of 3 March 1999, ${'and more '.repeat(5)}`
  const passages = passagesOf(`## 2030-01-31\nSowed peas.\n${aside}\n## Feb 2nd, 2030\nFrost.`)
  expect(passages.map(({ day }) => writtenDay(day))).toEqual(['2030-01-31', '2030-02-02'])

  for (const text of [
    '1:56 pm on 8 May, 2023',
    'journal/2023/05/08',
    '2023年5月8日',
    'May 8 2023',
  ]) {
    expect(writtenDay(dateIn(text)), text).toBe('2023-05-08')
  }
  expect(['5/8/2023', '2023-13-01', 'build 120230508'].map(dateIn)).toEqual(
    Array(3).fill(undefined),
  )
})

test.each([
  ['What did we eat on 8 May 2023?', '2023-05-08 2023-05-08'],
  ['trips in February 2024', '2024-02-01 2024-02-29'],
  ['what happened in 2021', '2021-01-01 2021-12-31'],
  ['what did I say yesterday', '2030-06-11 2030-06-11'],
  ['the plan from last month', '2030-05-01 2030-05-31'],
  ['what broke last year', '2029-01-01 2029-12-31'],
  ['who came three days ago', '2030-06-09 2030-06-09'],
  ['who came in March', '2030-03-01 2030-03-31'],
  ['2023年5月8日の天気', '2023-05-08 2023-05-08'],
  ['May I have a second look now?', undefined],
  ['port 2024 is closed', undefined],
])('"%s" asks about %s', async (query, expected) => {
  const [period] = await periodsIn(query, new Date(2030, 5, 12, 12))
  expect(period && `${writtenDay(period.from)} ${writtenDay(period.to)}`).toBe(expected)
})
