import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromEditable, toEditable } from '../../ui/editable-text.ts'
import { withoutFrontmatter } from './note-text.ts'

test('any note comes back from the editor as it went in', () => {
  const unit = fc.constantFrom('a', 'é', '\n', '\r\n', '\r', '\uFEFF')
  const unchanged = (text) => fromEditable(toEditable(text), text) === text
  fc.assert(fc.property(fc.string({ unit }), unchanged), { seed: 1 })
})

test.each([
  ['\uFEFFa\r\nb', 'a\nb\nc', '\uFEFFa\r\nb\r\nc'],
  ['a\r\nb\nc\r\n', 'a\nB\nc\n', 'a\r\nB\nc\r\n'],
  ['a\nb\r\nc\nd\r\n', 'a\nc\nd\n', 'a\nc\nd\r\n'],
])('an edit of %j leaves the other lines’ ends alone', (original, edited, saved) => {
  expect(fromEditable(edited, original)).toBe(saved)
})

test('only frontmatter that is closed is left out of the preview', () => {
  expect(withoutFrontmatter('\uFEFF---\r\na: b\r\n---\r\nBody\r\n---\r\n')).toBe('Body\n---\n')
  expect(withoutFrontmatter('---\na: b\nBody')).toBe('---\na: b\nBody')
})
