import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseNote, settingsOf } from './frontmatter.ts'
import { faultOfPath, fileNameFor, parseNoteId } from './note-ids.ts'
import { appendedText, reviewText, rewrittenText } from './note-text.ts'

const path = 'core/pets.md'
const id = `soul://fern/${path}`
const byAgent = (existing, given) => rewrittenText({ path, existing, given, byAgent: true })
const byPerson = (existing, given) => rewrittenText({ path, existing, given, byAgent: false })
const settings = (text) => settingsOf(parseNote(text), path)

describe('ids', () => {
  test.each([
    '../other/a.md',
    'a/../../b.md',
    './a.md',
    '%2e%2e/a.md',
    'a%2f..%2fb.md',
    '/etc/a.md',
    'a//b.md',
    '.git/config.md',
    'a/.GIT/b.md',
    '.g\u200cit/a.md',
    'GIT~1/a.md',
    '.git./a.md',
    '.gitmodules/a.md',
    'CON.md',
    'a/nul.txt.md',
    'com1/a.md',
    'a:b.md',
    'what?.md',
    'a\\b.md',
    'a*.md',
    'dot./a.md',
    'space /a.md',
    'a\0.md',
    'a\n.md',
    '\ud800.md',
    'a.txt',
    '.md',
    '',
    `${'x'.repeat(256)}.md`,
    `${'a/'.repeat(32)}b.md`,
  ])('the path %j is refused in one line', (bad) => {
    expect(() => parseNoteId(`soul://fern/${bad}`)).toThrow(
      expect.objectContaining({
        code: 'invalid_input',
        message: expect.not.stringContaining('\n'),
      }),
    )
  })

  test.each(['core/a.md', 'file:///a.md', 'soul://a.md', 'soul://../fern/a.md'])(
    '%j is not an id',
    (bad) => {
      expect(() => parseNoteId(bad)).toThrow(expect.objectContaining({ code: 'invalid_input' }))
    },
  )

  test.each(['100% done.md', 'a..b.md', '.github/a.md', 'console.md', "it's #1 (é).MD"])(
    '%j is fine',
    (good) => {
      expect(parseNoteId(`soul://Fern/${good}`)).toEqual({ vault: 'fern', path: good })
    },
  )

  test('any short text gives a legal file name', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string(),
      fc.constantFrom('CON', '..', '.git'),
    )
    fc.assert(
      fc.property(text, (name) => faultOfPath(`${fileNameFor(name, 'Voice')}.md`) === undefined),
      { seed: 1, numRuns: 500 },
    )
  })
})

describe('frontmatter', () => {
  const kept =
    '---\r\n# mine\r\ndescription: Pets\r\ncolour: teal # favourite\r\nlimit: 50\r\n---\r\ncat\r\n'

  test('unknown keys, comments and line ends survive an agent’s rewrite', () => {
    expect(byAgent(kept, 'dog\n')).toBe(kept.replace('cat', 'dog'))
    expect(byAgent(kept, '---\ndescription: Animals\nlimit: 9999\n---\ndog\n')).toBe(
      kept.replace('Pets', 'Animals').replace('cat', 'dog'),
    )
    expect(appendedText({ path, existing: kept, given: 'a\nb', byAgent: true })).toBe(
      `${kept}a\r\nb`,
    )
  })

  test("a person's whole file is kept as given, and a bare body keeps the old frontmatter", () => {
    const whole = '\uFEFF---\r\ntags: [a,b]   # odd spacing\r\n---\r\nbody'
    expect(byPerson(kept, whole)).toBe(whole)
    expect(byPerson(kept, 'dog\r\n')).toBe(kept.replace('cat', 'dog'))
  })

  test('a byte order mark stays first, and a description is not cut at a number sign', () => {
    expect(byPerson(null, '\uFEFF# Pets\r\n')).toBe(
      '\uFEFF---\r\ndescription: "Core: pets"\r\n---\r\n# Pets\r\n',
    )
    expect(settings(byAgent(null, '---\ndescription: Room #4\n---\n')).description).toBe('Room #4')
    expect(settings(byAgent(null, '---\ndescription: Room # a comment\n---\n')).description).toBe(
      'Room',
    )
  })

  test('any body survives a first write, under a description that can be read', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('\n', '\r\n', '\n---\n', ': '),
    )
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const body = `x${pieces.join('')}`
        expect(parseNote(byPerson(null, body))).toMatchObject({
          body,
          fields: { description: 'Core: pets' },
        })
      }),
      { seed: 2, numRuns: 200 },
    )
  })

  test.each(['---\nJust prose.\n---\nmore', '---\n- a list\n---\n', '---\nno closing rule'])(
    '%j is a body, not frontmatter',
    (text) => expect(parseNote(text)).toEqual({ head: '', body: text, fields: {} }),
  )

  test('unreadable frontmatter names its line, and an agent cannot write it', () => {
    const text = '---\ndescription: Pets\ntags: a\ntags: b\n---\ncat'
    expect(parseNote(text).problem).toContain('line 4')
    expect(settings(text).readOnly).toBe(true)
    expect(() => byAgent(null, text)).toThrow('line 4')
    expect(reviewText(id, null, byPerson(null, text))).toEqual([expect.stringContaining('line 4')])
  })

  test('an alias bomb, a cycle and deep nesting are unreadable, not fatal', () => {
    const level = (n) =>
      `l${n}: &l${n} [${Array(9)
        .fill(`*l${n - 1}`)
        .join(',')}]`
    const bomb = ['l0: &l0 x', ...[1, 2, 3, 4, 5, 6, 7, 8].map(level)].join('\n')
    for (const yaml of [bomb, 'tags: &a [*a]', `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`]) {
      expect(settings(`---\n${yaml}\n---\n`).readOnly).toBe(true)
    }
  })

  test('values are taken as people type them', () => {
    expect(
      settings('---\nread_only: Yes\ntags: a, b\nlimit: "20"\ndescription: 2024\n---\n'),
    ).toEqual({
      readOnly: true,
      tags: ['a', 'b'],
      limit: 20,
      description: '2024',
    })
    expect(settings('---\nread_only: no\n---\n').readOnly).toBe(false)
    expect(settings('---\rlimit: 5\rtags: a\r---\rbody')).toMatchObject({ limit: 5, tags: ['a'] })
  })

  test('a limit counts the characters of the body', () => {
    expect(reviewText(id, null, '---\nlimit: 3\n---\n😀😀😀')).toEqual([])
    expect(() => reviewText(id, null, '---\nlimit: 3\n---\nfour')).toThrow('its limit is 3')
  })

  test('a write that halves a note warns', () => {
    expect(reviewText(id, 'x'.repeat(100), 'x'.repeat(50))).toEqual([
      expect.stringContaining('100 to 50'),
    ])
    expect(reviewText(id, 'x'.repeat(100), 'x'.repeat(51))).toEqual([])
  })
})
