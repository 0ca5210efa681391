import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { searchIndex } from '../main/records/recall/index.ts'
import { noteIndexTables } from '../main/records/vault/index.ts'
import { spoilPageOf, treesOf } from './support/damage.ts'
import { startLivedIn } from './support/damaged-database.ts'

test(
  'a bad page in any table or index is named, and repaired unless records are lost',
  { timeout: 900_000 },
  async () => {
    const { home, restart, everything, nameAndRepair } = await startLivedIn()
    const before = await everything()
    const expendable = [...searchIndex.tables, ...noteIndexTables, 'events', 'sqlite_sequence']
    let whole, trees
    await restart(() => {
      whole = readFileSync(home.database)
      trees = treesOf(home.database)
    })

    for (const { name, type } of trees) {
      await restart(async () => {
        writeFileSync(home.database, whole)
        spoilPageOf(home.database, name)
        const refusal = await nameAndRepair()
        if (type === 'index' || expendable.includes(name)) expect(refusal, name).toBeUndefined()
        else {
          expect(refusal?.message, name).toContain(`rows of ${name} are lost`)
          writeFileSync(home.database, whole)
        }
      })
      expect(await everything(), name).toEqual(before)
    }
  },
)
