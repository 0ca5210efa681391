// Each target makes one input from a seed, and gives it to a parser.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseTrace } from '../../../main/agent/sensorium/sources/traces.ts'
import { CroftError } from '../../../main/contract/index.ts'
import { parseNote } from '../../../main/records/vault/frontmatter.ts'
import { readEntry } from '../../../main/records/vault/governed/entry-notes.ts'
import * as noteIds from '../../../main/records/vault/note-ids.ts'
import { appendedText, reviewText, rewrittenText } from '../../../main/records/vault/note-text.ts'
import { reviewSkill } from '../../../main/records/vault/skills/format.ts'
import { unwrap, wrap } from '../../../main/records/vault/skills/wrapping.ts'
import { createReader } from '../../../main/work/imports/reading/reader.ts'
import { survey } from '../../../main/work/imports/reading/survey.ts'
import { fill, holds } from '../../../main/work/workflows/templates.ts'
import { writeFiles, zipOf } from '../exports.ts'
import type { Random } from '../random.ts'
import { flipped, mutated, pumped, reshaped } from './mutations.ts'
import * as samples from './samples.ts'

export interface Case {
  random: Random
  number: number
  /** The most characters in a text. */
  longest: number
  folder: string
  call(method: string, input: unknown): Promise<Record<string, unknown>>
}

/** Chance seldom finds a pattern that is slow on one long run, so every fourth case tries the next. */
function textOf({ random, number, longest }: Case, { texts, words }): string {
  // Frontmatter and shell lines have limits of their own, past which they are not read.
  if (number % 4 === 3) return pumped(number >> 2, texts[0], random.pick([longest, longest * 0.3]))
  return mutated(random, random.pick(texts), words, longest)
}

/** A refusal ends only this part of a case. */
function unlessRefused(work: () => unknown): void {
  try {
    work()
  } catch (error) {
    if (!(error instanceof CroftError) || error.code === 'internal') throw error
  }
}

async function readImport(location: string): Promise<void> {
  const zips = []
  try {
    const reader = createReader(await survey(location, zips), new Date(0).toISOString())
    while (!(await reader.check()).isLast);
    while (!(await reader.read()).isLast);
  } finally {
    for (const zip of zips) zip.close()
  }
}

async function withFiles({ folder }: Case, files, work: (path: string) => Promise<unknown>) {
  const path = writeFiles(mkdtempSync(join(folder, 'case-')), files)
  await work(path).finally(() => rmSync(path, { recursive: true }))
}

function exportOf({ random, longest }: Case) {
  const { files, words } = samples.exported
  const changed = (value) =>
    random.chance(0.8)
      ? JSON.stringify(reshaped(random, value, words))
      : mutated(random, JSON.stringify(value), words, longest)
  const entries = Object.entries(random.pick(files))
  return Object.fromEntries(entries.map(([name, value]) => [name, changed(value)]))
}

export const targets: Record<string, (it: Case) => unknown> = {
  ids(it) {
    const id = textOf(it, samples.ids)
    noteIds.folderPrefix(id)
    assert.equal(noteIds.faultOfName(`${noteIds.fileNameFor(id, 'note')}.md`), undefined)

    const address = noteIds.parseNoteId(id)
    assert.ok(join('/vault', address.path).startsWith(join('/vault', '/')))
    assert.equal(
      noteIds.parseNoteId(noteIds.noteId(address.vault, address.path)).path,
      address.path,
    )
  },

  frontmatter(it) {
    const [given, old] = [textOf(it, samples.notes), textOf(it, samples.notes)]
    const { head, body } = parseNote(given)
    assert.ok(head + body === given, 'the head and the body are not the note')

    // Agents cannot change a note whose frontmatter is unreadable.
    const byAgent = it.random.chance(0.5) && !parseNote(old).problem
    const description = it.random.pick([undefined, 'New: words'])
    const rewrite = {
      path: 'a.md',
      existing: it.random.pick([null, old]),
      given,
      description,
      byAgent,
    }
    for (const make of [rewrittenText, appendedText])
      unlessRefused(() => reviewText('soul://fern/a.md', rewrite.existing, make(rewrite)))
  },

  /** Through the door, and so through the readers of links and passages. */
  async notes(it) {
    const text = textOf(it, samples.notes)
    const id = `soul://fern/${it.random.pick(['a.md', 'skills/a/SKILL.md'])}`
    const { revision } = await it.call('notes.write', { id, text, expectedRevision: null })
    await it.call('notes.search', { query: text.slice(0, 1000) })
    await it.call('notes.delete', { id, expectedRevision: revision })

    readEntry({ name: 'fern', kind: 'agent' }, 'governed/facts/a.md', parseNote(text))
    await withFiles(it, { 'a.md': text }, readImport)
  },

  skills(it) {
    const text = textOf(it, samples.skills)
    reviewSkill('skills/meal-plan/SKILL.md', parseNote(text))
    const bytes = Buffer.from(text)
    assert.ok(unwrap('a', wrap('run.sh', bytes).bytes).equals(bytes), 'a file came back changed')
    unwrap('a', bytes)
  },

  templates(it) {
    const text = textOf(it, samples.templates)
    const input = { who: 'Ada', index: 1, list: [{ name: 'x' }, 2] }
    const scope = (name) => (name === 'input' ? input : undefined)
    unlessRefused(() => holds(text, scope))
    fill({ list: [text] }, scope)
  },

  workflows: (it) => it.call('workflows.preview', { yaml: textOf(it, samples.workflows) }),

  async shell(it) {
    const command = textOf({ ...it, longest: Math.min(it.longest, 100_000) }, samples.shellLines)
    const { code, reason } = await it.call('fences.checkCommand', { agent: 'Fern', command })
    // The fence turns its own bugs into refusals.
    assert.notEqual(code, 'fence_failed', String(reason))
  },

  traces({ random, longest }) {
    const { lines, words } = samples.traces
    const text = lines.map((line) => JSON.stringify(reshaped(random, line, words))).join('\n')
    try {
      parseTrace(random.chance(0.6) ? text : mutated(random, text, words, longest))
    } catch (error) {
      assert.doesNotMatch(error.message, /unexpected error/)
      throw error
    }
  },

  exports: (it) => withFiles(it, exportOf(it), readImport),

  async zips(it) {
    const options = { compress: it.random.chance(0.5), mtime: new Date(1e12) }
    const whole = await zipOf(
      it.random.pick([...samples.exported.files, { 'a/b.md': 'c' }]),
      options,
    )
    const files = { 'export.zip': flipped(it.random, whole) }
    await withFiles(it, files, (path) => readImport(join(path, 'export.zip')))
  },
}
