import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../e2e/support/household.ts'
import { entryOf, jsonEntry, tarOf } from '../../base/archives/index.ts'
import { homeAt } from '../../base/home/index.ts'
import { currentFormat, openStore, snapshotsOf, tryLockHome } from '../../base/store/index.ts'
import { migrations } from '../../base/store/migrations/index.ts'
import { restoreClosedHome } from './index.ts'
import { createGauge } from './progress.ts'
import { verifyArchive } from './reading.ts'
import { unpack } from './unpacking.ts'
import { writeArchive } from './writing.ts'

const at = new Date('2031-01-01T12:00:00Z')
const label = { format: 1, databaseFormat: 1, croft: '1.0.0', at: at.toISOString() }
const database = entryOf('home/croft.db', 'rows')
const link = (path, target) => ({ path, target, size: 0, content: [] })

function fileOf(bytes) {
  const path = join(scratchFolder(), 'backup')
  writeFileSync(path, bytes)
  return path
}

async function crafted(entries, { listed = entries, formats = {}, top = 'croft-backup' } = {}) {
  const first = jsonEntry('backup.json', { ...label, ...formats })
  const rows = [first, ...listed].map(({ content, ...row }) => ({
    ...row,
    sha256: row.target ? undefined : createHash('sha256').update(content[0]).digest('hex'),
  }))
  async function* all() {
    yield* [first, ...entries, jsonEntry('manifest.json', { entries: rows, leftOut: [], gaps: [] })]
  }
  return gzipSync(await buffer(tarOf(all(), top, at)))
}

const verify = (bytes, passphrase?) =>
  verifyArchive({ path: fileOf(bytes), passphrase }, createGauge())
const flipped = (bytes, index) => bytes.map((byte, each) => (each === index ? byte ^ 1 : byte))
const restore = (home, path) =>
  restoreClosedHome(home, {
    path,
    replace: false,
    askPassphrase: async () => undefined,
    watch() {},
  })

test('whatever is wrong with an archive is named', async () => {
  const good = await crafted([database])
  const key = entryOf('home/keys/a', 'key')
  expect((await verify(good)).summary.files).toBe(1)

  const faults = [
    ['not a backup', Buffer.alloc(0)],
    ['not a backup', gzipSync('a letter')],
    ['not a backup', await crafted([database], { top: 'croft-ada' })],
    ['cut short or altered', good.subarray(0, -4)],
    ['cut short or altered', flipped(good, good.length - 6)],
    ['"home/keys/a" is missing', await crafted([database], { listed: [database, key] })],
    [
      '"home/keys/a" is not in its manifest',
      await crafted([database, key], { listed: [database] }),
    ],
    [
      'is not as its manifest says',
      await crafted([entryOf('home/croft.db', Buffer.alloc(1e6))], { listed: [database] }),
    ],
    ['is in it twice', await crafted([database, database])],
    ['it has no database', await crafted([key])],
    ['may hold 1,000,000 files and 1 TB', await crafted([{ ...database, size: 2e12 }])],
    ['leads out', await crafted([database, entryOf('home/keys/../../../out', '')])],
    ['leads out', await crafted([database, entryOf('home/lock.db', '')])],
    ['leads out', await crafted([database, link('home/workspaces/fern/a', '../moss')])],
    ['leads out', await crafted([database, link('home/workspaces/fern/a/b', 'up/..')])],
    [
      'leads out',
      await crafted([
        database,
        link('home/workspaces/fern/a', 'b'),
        entryOf('home/workspaces/fern/a/c', ''),
      ]),
    ],
    ['newer Croft (archive format 2', await crafted([database], { formats: { format: 2 } })],
    [
      'newer Croft (database format 999',
      await crafted([database], { formats: { databaseFormat: 999 } }),
    ],
  ]
  for (const [message, bytes] of faults)
    await expect(verify(bytes), message).rejects.toThrow(message)
})

test('an encrypted archive carries the API keys, and opens only whole and with its passphrase', async () => {
  const home = homeAt(scratchFolder())
  openStore(home).close()
  writeFileSync(home.secrets, '{"key":"sk-1"}')
  const source = { path: join(scratchFolder(), 'backup'), passphrase: 'grüne Äpfel' }
  await writeArchive({ ...source, home, at, settled: [], workFactor: 2 }, createGauge())
  const sealed = readFileSync(source.path)

  await expect(verify(sealed)).rejects.toThrow('no passphrase was given')
  await expect(verify(sealed, 'red apples')).rejects.toThrow('does not open this backup')
  for (const bytes of [sealed.subarray(0, -1), sealed.subarray(0, 40), flipped(sealed, 900)])
    await expect(verify(bytes, source.passphrase)).rejects.toMatchObject({ code: 'backup_damaged' })

  const verified = await verifyArchive(source, createGauge())
  const into = homeAt(scratchFolder())
  const huge = { ...verified, entries: [{ path: 'home/croft.db', size: 1e18 }] }
  await expect(unpack(source, huge, into.root, createGauge())).rejects.toMatchObject({
    code: 'disk_full',
  })
  await unpack(source, verified, into.root, createGauge())
  expect(readFileSync(into.secrets, 'utf8')).toContain('sk-1')
})

test('an older backup is migrated, and one that fails leaves no home behind', async () => {
  const old = homeAt(scratchFolder())
  const store = openStore(old, migrations.slice(0, 1))
  store.run("INSERT INTO people VALUES ('p', 'Ada', 'owner', '')")
  store.close()
  const path = fileOf(await crafted([entryOf('home/croft.db', readFileSync(old.database))]))
  const home = homeAt(join(scratchFolder(), 'home'))

  await expect(restore(home, fileOf(await crafted([database])))).rejects.toThrow(
    'the home in it does not open',
  )
  expect(existsSync(home.root)).toBe(false)

  const lock = tryLockHome(home)
  await expect(restore(home, path)).rejects.toMatchObject({ code: 'busy' })
  lock.release()

  await restore(home, path)
  expect(snapshotsOf(home)).toMatchObject([{ format: 1 }])
  const restored = openStore(home)
  expect(restored.one('SELECT name, user_version FROM people, pragma_user_version')).toEqual({
    name: 'Ada',
    user_version: currentFormat,
  })
  restored.close()
})

test('snapshots are kept for the last three formats, however often a migration fails', () => {
  const home = homeAt(scratchFolder())
  for (const format of [1, 2, 3, 4]) openStore(home, migrations.slice(0, format)).close()
  for (let attempt = 0; attempt < 2; attempt++)
    expect(() => openStore(home, [...migrations.slice(0, 4), 'not SQL'])).toThrow()

  expect(snapshotsOf(home).map(({ format }) => format)).toEqual([4, 3, 2])
})
