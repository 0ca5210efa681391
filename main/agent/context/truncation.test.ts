import { expect, test } from 'vitest'
import { createCutDetector } from './truncation.ts'

const words = (count) => 'word '.repeat(count)

function promptOf(text, { identity = 'I am Fern.', fitting = undefined, recalled = '' } = {}) {
  const messages = [{ role: 'user', blocks: [{ type: 'text', text }] }]
  return {
    request: { identity, facts: recalled, tools: [], messages },
    fitting,
    recalled: { text: recalled },
  }
}

test.each([
  ['words', words(8000), 2050, true],
  ['one long word', 'x'.repeat(32_000), 2050, true],
  ['Chinese', '漢字'.repeat(4000), 2050, true],
  ['an honest count', words(8000), 8000, false],
  ['rules, which are cheap', `${'-'.repeat(79)}\n`.repeat(1000), 2000, false],
  ['a server that does not count', words(8000), 12, false],
])(
  'one count is taken for a cut only if no tokenizer could give it: %s',
  (_case, text, read, isCut) => {
    expect(createCutDetector()('a', promptOf(text), read)).toBe(isCut)
  },
)

test.each([
  ['stops at a window', [4096, 4096], {}, true],
  ['barely moves', [3900, 3920], {}, true],
  ['keeps up', [3900, 4400], {}, false],
  ['is one made-up figure', [3900, 3900], {}, false],
  ['follows a shorter identity', [3900, 3920], { identity: 'Fern.' }, false],
  ['follows fitting', [3900, 3920], { fitting: 'Trimmed.' }, false],
])(
  'as a conversation grows by 500 words, a count that %s',
  (_case, [before, after], change, isCut) => {
    const detect = createCutDetector()

    expect(detect('a', promptOf(words(3500)), before)).toBe(false)
    expect(detect('b', promptOf(words(4000), change), after)).toBe(false)
    expect(detect('a', promptOf(words(4000), change), after)).toBe(isCut)
  },
)

test('a count may stand still where costly passages have left the prompt', () => {
  const detect = createCutDetector()

  expect(detect('a', promptOf(words(3500), { recalled: '20291104 '.repeat(80) }), 4000)).toBe(false)
  expect(detect('a', promptOf(words(4000)), 4020)).toBe(false)
})
