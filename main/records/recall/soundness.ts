import { messageOf } from '../../base/failures.ts'
import { isDamage, type Store } from '../../base/store/index.ts'
import { plural } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import { kindOf, shelfShift, sourceShift, titleOrdinal, vaultIdOf } from './shelves.ts'
import { indexable } from './words.ts'

const wordsParts = ['', '_data', '_idx', '_docsize', '_config'].map((end) => `passage_words${end}`)
const plainTables = ['vectors', 'embeddings', 'passages', 'sources', 'shelves']

/** All of it comes from the notes and the conversations. */
export const searchIndex = {
  tables: [...plainTables, ...wordsParts],

  /** Empties it, and leaves every note and conversation to be read again. */
  fill(store: Store): void {
    store.run("INSERT INTO passage_words (passage_words) VALUES ('delete-all')")
    for (const table of plainTables) store.run(`DELETE FROM ${table}`)
    store.exec(`
      INSERT INTO shelves (id, vault_id)
      SELECT id * 2, id FROM vaults UNION ALL SELECT id * 2 + 1, id FROM vaults;

      INSERT INTO sources (shelf, note_id, due) SELECT vault_id * 2, id, 'whole' FROM notes;

      INSERT INTO sources (shelf, conversation_id, due)
      SELECT vaults.id * 2 + 1, conversations.id, 'whole'
      FROM conversations JOIN vaults USING (person_id, agent_id)
      WHERE conversations.id NOT IN (SELECT conversation_id FROM errands)`)
  },
}

/** How the index disagrees with what it indexes. The database's own check covers its pages. */
export function faultOfSearchIndex(store: Store): string | undefined {
  return naming(() => {
    const { unread, wordless } = store.one<{ unread: number; wordless: number }>(
      `SELECT
         (SELECT count(*) FROM notes LEFT JOIN sources ON note_id = notes.id WHERE due IS NULL
            AND NOT EXISTS (SELECT 1 FROM passages WHERE source = sources.id)) AS unread,
         (SELECT count(*) FROM passages) - (SELECT count(*) FROM passage_words_docsize) AS wordless`,
    )
    if (unread > 0) return `it lacks ${plural(unread, 'note')}`
    if (wordless !== 0) return 'its words are not those of its passages'

    const vaults = store.all<{ id: number }>('SELECT id FROM vaults')
    return vaults.map(({ id }) => faultOfSample(store, id)).find(Boolean)
  })
}

/** A wiped index finds nothing too. So before that is believed, it must find what it surely holds. */
export function requireFindable(store: Store, shelves: number[]): void {
  for (const shelf of shelves.filter((each) => kindOf(each) === 'note')) {
    const fault = naming(() => faultOfSample(store, vaultIdOf(shelf)))
    if (fault) throw damagedIndex(fault)
  }
}

export function damagedIndex(fault: string): CroftError {
  return new CroftError('home_damaged', `The search index is damaged: ${fault}.`, {
    remedy: 'Run croft doctor --repair, which rebuilds it from the notes and conversations.',
  })
}

function naming(check: () => string | undefined): string | undefined {
  try {
    return check()
  } catch (error) {
    if (isDamage(error)) return messageOf(error)
    throw error
  }
}

/** Looks for one note by a word of its title. */
function faultOfSample(store: Store, vaultId: number): string | undefined {
  const sample = store.get<{ due: string | null; serial: number | null; text: string | null }>(
    `SELECT due, serial, text FROM notes LEFT JOIN sources ON note_id = notes.id
     LEFT JOIN passages ON source = sources.id AND ordinal = ${titleOrdinal}
     WHERE vault_id = ? LIMIT 1`,
    vaultId,
  )
  if (!sample || sample.due !== null) return undefined
  if (sample.text === null) return 'it lacks a note'

  const tokens = indexable(sample.text).match(/[a-zA-Z0-9\P{ASCII}]+/gu) ?? []
  const word = tokens.find((token) => /^[a-z0-9]{1,30}$/i.test(token))
  if (word === undefined) return undefined
  const found = store.get(
    `SELECT 1 FROM passage_words WHERE passage_words MATCH ? AND rowid = (
       SELECT shelf << ${shelfShift} | (source << ${sourceShift}) | ordinal FROM passages WHERE serial = ?)`,
    `"${word}"`,
    sample.serial,
  )
  return found ? undefined : 'it cannot find a note that it holds'
}
