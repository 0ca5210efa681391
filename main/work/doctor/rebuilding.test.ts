import { execFileSync } from 'node:child_process'
import { copyFileSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failures, inDatabase, overwrite, spoilPageOf } from '../../../e2e/support/damage.ts'
import { startLivedIn } from '../../../e2e/support/damaged-database.ts'
import { repairClosedDatabase } from './index.ts'

test('a database whose records can all be read is rebuilt, and an erasure reaches the wrecks', async () => {
  const { call, home, restart, everything, nameAndRepair, keptCopies } = await startLivedIn()
  const before = await everything()

  for (const damage of [
    (path) => overwrite(path, 0, 100),
    (path) => spoilPageOf(path, 'sqlite_autoindex_providers_1'),
    (path) => spoilPageOf(path, 'notes'),
    (path) => inDatabase(path, (database) => database.exec('DROP TABLE passage_words')),
  ]) {
    await restart(async () => {
      damage(home.database)
      expect(await nameAndRepair()).toBeUndefined()
    })
    expect(await everything()).toEqual(before)
  }
  expect(failures(await call('home.check'))).toEqual([])

  const id = 'soul://fern/core/pets.md'
  const { confirmation } = await call('forgetting.preview', { id })
  await call('forgetting.erase', { id, confirmation })
  expect(keptCopies()).toEqual([])
})

test('one that has lost records is left as it is, and what is lost is named', async () => {
  const { home, restart, nameAndRepair, keptCopies } = await startLivedIn()

  await restart(async () => {
    const whole = readFileSync(home.database)
    for (const [damage, cause] of [
      [(path) => spoilPageOf(path, 'messages'), 'rows of messages are lost'],
      [(path) => truncateSync(path, whole.length / 2), 'lost'],
      [(path) => truncateSync(path, 0), 'lost'],
      [(path) => overwrite(path, 0, whole.length), 'list of tables is lost'],
    ]) {
      damage(home.database)
      expect(await nameAndRepair()).toMatchObject({
        message: expect.stringContaining(cause),
        remedy: expect.stringContaining('backup'),
      })
      writeFileSync(home.database, whole)
    }
  })
  expect(keptCopies()).toEqual([])
})

test('what was only in the journal comes along, and a repair that was cut off is finished', async () => {
  const { home, folder, restart, everything, nameAndRepair } = await startLivedIn()
  const before = await everything()
  // As a crash leaves them. Another process copies, since closing a file here would drop SQLite's locks.
  const files = ['croft.db', 'croft.db-wal']
  execFileSync('cp', [...files, folder], { cwd: home.root })

  await restart(async () => {
    for (const name of files) copyFileSync(join(folder, name), join(home.root, name))
    overwrite(home.database, 0, 100)
    writeFileSync(home.lock, 'garbage')
    await repairClosedDatabase(home, new Date())
  })
  expect(await everything()).toEqual(before)

  await restart(async () => {
    overwrite(home.database, 0, 100)
    await nameAndRepair()
    renameSync(home.database, join(home.snapshots, 'croft-damaged-rebuilt.db'))
    expect(await repairClosedDatabase(home, new Date())).toMatchObject({ subject: 'Database' })
  })
  expect(await everything()).toEqual(before)
})
