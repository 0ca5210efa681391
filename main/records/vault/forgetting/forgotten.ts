import { createHmac } from 'node:crypto'
import type { Caller } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { newId } from '../../../base/ids.ts'
import { decodeText } from '../../../base/text.ts'
import type { Recall } from '../../recall/index.ts'
import { parseNote } from '../frontmatter.ts'
import { noteId } from '../note-ids.ts'
import type { NoteIndex } from '../note-index.ts'
import type { Registry, Vault } from '../registry.ts'
import { lineageOf } from './lineage.ts'
import {
  createMatcher,
  negation,
  numberMark,
  says,
  sentencesIn,
  type Statement,
  statementsIn,
} from './statements.ts'

/** What has been forgotten in the vaults that one caller reaches. Good for one use. */
export interface Screen {
  /** The first sentence that states something forgotten, and that `before` did not. */
  firstIn(text: string, before?: string): string | undefined
  /** Whether the note at this id, or this revision of it, is one that was forgotten. */
  hides(id: string, revision?: string): boolean
}

export interface Forgotten {
  /** Undefined where nothing has been forgotten, as is usual. */
  screenFor: (caller: Caller) => Screen | undefined
  /** Wraps the commit of a person's change: what they delete is forgotten, what they write is not. */
  around<Result>(vault: Vault, changes: Change[], commit: () => Promise<Result>): Promise<Result>
  /** Wraps a person's write that takes these lines out of a note which lives on. */
  aroundLines<Result>(
    vault: Vault,
    taken: { path: string; lines: string[] },
    write: () => Promise<Result>,
  ): Promise<Result>
  allow(vault: Vault, id: string): boolean
  /** Keeps fingerprints of what a note said and no other does, and not its name. */
  rememberErased(vault: Vault, paths: string[], lines: string[]): void
  /** The living notes of these vaults that hold a statement, other than the one with this id. */
  notesSaying(vaults: Vault[], statement: Statement, except?: string): string[]
}

interface Change {
  path: string
  previous: string | null
  bytes: Buffer | null
  before?: string | null
}

interface ForgottenNeeds extends Foundation {
  registry: Registry
  notes: NoteIndex
  recall: Recall
}

interface Held {
  match: (terms: string[]) => { number: number; note: string }[]
  /** The revisions that each forgotten id has had. */
  versions: Map<string, Set<string | null>>
}

export const mostStatements = 2000

export function createForgotten(parts: ForgottenNeeds): Forgotten {
  const { store, registry, notes, recall, clock } = parts
  const loaded = new WeakMap<Vault, Held | null>()

  function fingerprinter(): (terms: string[]) => string[] {
    const { key } = store.one<{ key: Buffer }>('SELECT key FROM fingerprint_key')
    const known = new Map([[negation, negation]])
    return (terms) =>
      terms.map((term) => {
        const hash =
          known.get(term) ??
          (term.startsWith(numberMark) ? numberMark : '') +
            createHmac('sha256', key).update(term).digest('base64url').slice(0, 6)
        known.set(term, hash)
        return hash
      })
  }

  function load(vault: Vault): Held | null {
    const sql = 'SELECT versions FROM forgotten_notes WHERE vault_id = ?'
    const records = store.all<{ versions: string }>(sql, vault.id)
    if (records.length === 0) return null

    const versions: Held['versions'] = new Map()
    for (const record of records) {
      for (const [path, revision] of JSON.parse(record.versions) as [string, string | null][]) {
        const id = noteId(vault.name, path)
        versions.set(id, (versions.get(id) ?? new Set<string | null>()).add(revision))
      }
    }
    const rows = store.all<{ number: number; note: string; fingerprint: string }>(
      `SELECT number, note, fingerprint FROM forgotten_statements
       JOIN forgotten_notes ON id = note WHERE vault_id = ?`,
      vault.id,
    )
    const statements = rows.map((row) => ({ ...row, terms: row.fingerprint.split(' ') }))
    return { versions, match: createMatcher(statements) }
  }

  function heldIn(vault: Vault): Held | null {
    if (!loaded.has(vault)) loaded.set(vault, load(vault))
    return loaded.get(vault) ?? null
  }

  function notesSaying(vaults: Vault[], statement: Statement, except?: string): string[] {
    const ids = vaults.flatMap((vault) =>
      recall
        .passagesWith(vault.id, statement.text)
        .map(({ path, text }) => ({ id: noteId(vault.name, path), text }))
        .filter(({ id, text }) => id !== except && says(text, statement))
        .map(({ id }) => id),
    )
    return [...new Set(ids)]
  }

  function remember(vault: Vault, path: string, text: string): string {
    const nearby = registry.all().filter((each) => each === vault || each.kind === 'shared')
    const fingerprint = fingerprinter()
    const fingerprints = statementsIn(parseNote(text).body)
      .take(mostStatements)
      .filter((each) => notesSaying(nearby, each, noteId(vault.name, path)).length === 0)
      .map(({ terms }) => fingerprint(terms).join(' '))
    const versions = lineageOf(store, vault.id, path).map((step) => [step.path, step.revision])

    const id = newId()
    store.transaction(() => {
      const row = [id, vault.id, path, JSON.stringify(versions), clock.now().toISOString()]
      store.run('INSERT INTO forgotten_notes VALUES (?, ?, ?, ?, ?)', ...row)
      for (const each of new Set(fingerprints))
        store.run('INSERT INTO forgotten_statements (note, fingerprint) VALUES (?, ?)', id, each)
    })
    loaded.delete(vault)
    return id
  }

  function allow(vault: Vault, id: string): boolean {
    loaded.delete(vault)
    return store.run('DELETE FROM forgotten_notes WHERE vault_id = ? AND id = ?', vault.id, id) > 0
  }

  function lift(vault: Vault, path: string, bytes: Buffer, before: string): void {
    const held = heldIn(vault)
    if (!held) return

    const fingerprint = fingerprinter()
    const lifted = sentencesIn(linesAdded(decodeText(bytes).text, before))
      .flatMap(({ terms }) => held.match(fingerprint(terms)))
      .toArray()
    if (lifted.length === 0 && !held.versions.has(noteId(vault.name, path))) return

    store.transaction(() => {
      for (const { number } of lifted)
        store.run('DELETE FROM forgotten_statements WHERE number = ?', number)
      store.run(
        `DELETE FROM forgotten_notes
         WHERE vault_id = ? AND (path = ? OR id IN (SELECT value FROM json_each(?)))
           AND NOT EXISTS (SELECT 1 FROM forgotten_statements WHERE note = forgotten_notes.id)`,
        ...[vault.id, path, JSON.stringify(lifted.map(({ note }) => note))],
      )
    })
    loaded.delete(vault)
  }

  return {
    allow,
    notesSaying,

    rememberErased(vault, paths, lines) {
      const sql = 'DELETE FROM forgotten_notes WHERE vault_id = ? AND path = ?'
      for (const path of paths) store.run(sql, vault.id, path)
      // The empty first line keeps a rule of dashes from being read as frontmatter.
      const id = remember(vault, paths[0] ?? '', ['', ...lines].join('\n'))
      store.run("UPDATE forgotten_notes SET path = NULL, versions = '[]' WHERE id = ?", id)
    },

    async around(vault, changes, commit) {
      // The record comes first, so no crash leaves a note deleted and free to be learned again.
      // One that a crash leaves beside its living note bars nothing, as that note still says it.
      const [only] = changes.length === 1 ? changes : []
      let record: string | undefined
      if (only?.previous && only.bytes === null) {
        const bytes = await vault.repository.objects.read(only.previous, 'blob')
        record = remember(vault, only.path, decodeText(bytes).text)
      }

      const result = await commit().catch((error: unknown) => {
        if (record !== undefined) allow(vault, record)
        throw error
      })
      for (const { path, bytes, before } of changes)
        if (bytes) lift(vault, path, bytes, before ?? '')
      return result
    },

    async aroundLines(vault, { path, lines }, write) {
      if (lines.length === 0) return write()
      const id = remember(vault, path, ['', ...lines].join('\n'))
      return write().catch((error: unknown) => {
        allow(vault, id)
        throw error
      })
    },

    screenFor(caller) {
      if (!store.get('SELECT 1 FROM forgotten_notes')) return undefined
      // Only these count: a refusal must not tell of what was in someone else's vault.
      const reached = registry.visibleTo(caller)
      const all = reached.flatMap((vault) => {
        const held = heldIn(vault)
        return held ? [{ vault, ...held }] : []
      })
      if (all.length === 0) return undefined

      const fingerprint = fingerprinter()
      const isForgotten = (sentence: Statement) =>
        all.some(({ match }) => match(fingerprint(sentence.terms)).length > 0)

      return {
        firstIn: (text, before = '') =>
          sentencesIn(linesAdded(text, before)).find(
            (each) =>
              isForgotten(each) && !says(before, each) && notesSaying(reached, each).length === 0,
          )?.text,

        hides: (id, revision) =>
          all.some(({ vault, versions }) => {
            const had = versions.get(id)
            if (!had) return false
            const living = notes.get(vault, id.slice(noteId(vault.name, '').length))
            if (revision === undefined) return !living
            return had.has(revision) && living?.revision !== revision
          }),
      }
    },
  }
}

/** So that an append to a long note costs little. */
function linesAdded(text: string, before: string): string {
  if (before === '') return text
  const old = new Set(before.split('\n'))
  return text
    .split('\n')
    .filter((line) => !old.has(line))
    .join('\n')
}
