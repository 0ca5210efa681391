import { expect, test } from 'vitest'
import { parseNote } from '../frontmatter.ts'
import { readEntry } from './entry-notes.ts'

const read = (line) =>
  readEntry(
    { name: 'fern', kind: 'agent' },
    'governed/rules/a.md',
    parseNote(`---\n${line}\n---\nNo tea.`),
  )

test('a known key in another spelling is a named problem, and a key of one’s own is none', () => {
  expect(read('Status: retired').problem).toContain('must be written "status"')
  expect(read('superseded-by: b.md').problem).toContain('must be written "superseded_by"')
  expect(read('Tags: kitchen').entry.status).toBe('in_force')
})
