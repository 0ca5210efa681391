import { expect, test } from 'vitest'
import { linksIn } from './written-links.ts'

const targetsIn = (text) => [...linksIn(text)].map(({ target }) => target)

test.each([
  ['[[Robin]] and ![[people/Ada Byron]]', ['Robin', 'people/Ada Byron']],
  ['| [[Robin\\|he]] | [[ Ada # Work | she ]] |', ['Robin', 'Ada']],
  [
    '[a](Caf%C3%A9.md#Top) [b](<../x y.md> "title") [c](a(1).md)',
    ['./Café.md', '../x y.md', './a(1).md'],
  ],
  ['[a][1]\n\n[1]: 100%.md', ['./100%.md']],
  ['See soul://fern/a.md, or `soul://fern/b c.md`.', ['soul://fern/a.md', 'soul://fern/b c.md']],
  ['[a](https://x.org/a.md) [b](//x.org/b) [c](javascript:x) ![](a.png) ![[a.PNG]] [[]]', []],
  ['`[[a]]` ``x ` [[b]]`` \\[[c]] ` [[d]]', ['d']],
  ['````\r\n```\r\n[[a]]\r\n````\r\n[[b]]\r\n> ~~~\r\n> [[c]]', ['b']],
  ['text\n\n    [[a]]\n\n- item\n\n    [[b]]', ['b']],
])('%j links to %j', (text, targets) => {
  expect(targetsIn(text)).toEqual(targets)
})

test('a wiki link keeps its place, heading and label', () => {
  expect([...linksIn('a\n[[Robin#Food]] [[#Top|up]]')]).toEqual([
    { start: 2, end: 16, target: 'Robin', heading: 'Food', label: 'Robin › Food' },
    { start: 17, end: 28, target: '', heading: 'Top', label: 'up' },
  ])
})
