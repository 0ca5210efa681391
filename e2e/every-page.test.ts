import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { searchIndex } from '../main/records/recall/index.ts'
import { noteIndexTables } from '../main/records/vault/index.ts'
import { inDatabase, spoilPageOf, treesOf } from './support/damage.ts'
import { startLivedIn } from './support/damaged-database.ts'

test(
  'a bad page in any table or index is named, and repaired unless records are lost',
  { timeout: 900_000 },
  async () => {
    const { home, restart, nameAndRepair } = await startLivedIn()
    const expendable = [...searchIndex.tables, ...noteIndexTables, 'events', 'sqlite_sequence']

    await restart(async () => {
      const [whole, trees] = [readFileSync(home.database), treesOf(home.database)]
      const records = trees.filter(
        ({ name, type }) => type === 'table' && !expendable.includes(name),
      )
      const rows = () =>
        inDatabase(home.database, (database) =>
          records.map(({ name }) => database.prepare(`SELECT * FROM ${name} NOT INDEXED`).all()),
        )
      const stored = rows()

      for (const tree of trees) {
        const { name } = tree
        spoilPageOf(home.database, name)
        const refusal = await nameAndRepair()
        if (records.includes(tree)) expect(refusal?.message).toContain(`rows of ${name} are lost`)
        else expect([refusal, rows()], name).toEqual([undefined, stored])

        rmSync(home.snapshots, { recursive: true })
        writeFileSync(home.database, whole)
      }
    })
  },
)
