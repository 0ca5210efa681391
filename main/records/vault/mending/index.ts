import { existsSync } from 'node:fs'
import { copyFile, rename } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { makeFolder, replaceFile } from '../../../base/durable-files.ts'
import { unlessMissing } from '../../../base/failures.ts'
import { plural } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { authorOf } from '../authors.ts'
import { storeObjects } from '../commit-steps.ts'
import { branchRef } from '../git/branch.ts'
import { makeCommit } from '../git/commits.ts'
import { writeGitIndex } from '../git/git-index.ts'
import { loosePath } from '../git/objects.ts'
import { lostPackIndexes, writePackIndex } from '../git/packs.ts'
import { createRepository } from '../git/repository.ts'
import type { Lookout } from '../lookout.ts'
import type { VaultParts } from '../parts.ts'
import type { Vault } from '../registry.ts'
import { rebuildIndexes } from '../reindexing.ts'
import { reaching } from '../unavailable.ts'
import type { Upkeep } from '../upkeep.ts'
import type { Writer } from '../writer.ts'
import { type Examination, firstLoss } from './examination.ts'
import { canRead, remakeObjects } from './remaking.ts'

export interface Means {
  writer: Writer
  upkeep: Upkeep
  lookout: Lookout
}

interface Mending extends VaultParts {
  vault: Vault
  writer: Writer
  /** Keeps a file of .git, if it is there. Erasing a note for good clears what is kept. */
  keep(path: string, how: typeof rename | typeof copyFile): Promise<void>
}

export function examine({ worker, home }: VaultParts, vault: Vault): Promise<Examination> {
  const { folder } = vault.repository
  return worker.run('examine', { database: home.database, vaultId: vault.id, folder })
}

/** Puts back what can be made again, and says what it did. It destroys nothing. */
export async function mendVault(
  parts: VaultParts,
  { writer, upkeep, lookout }: Means,
  vault: Vault,
  dropsHistory: boolean,
): Promise<string[]> {
  const { folder, gitFolder } = vault.repository
  // It may be on a disk that is not plugged in.
  if (!existsSync(folder)) return []

  const kept = join(gitFolder, 'croft-damaged', String(parts.clock.now().getTime()))
  async function keep(path: string, how: typeof rename | typeof copyFile): Promise<void> {
    if (!existsSync(path)) return
    const place = join(kept, relative(gitFolder, path))
    await makeFolder(dirname(place))
    await unlessMissing(how(path, place))
  }

  let done: string[] = []
  let isWhole = false as boolean
  const work = async () => {
    ;({ done, isWhole } = await mend({ ...parts, vault, writer, keep }, dropsHistory))
  }
  await reaching(vault, () => upkeep.withoutPacking(vault, () => vault.queue.run(work)))
  if (done.length > 0 && isWhole) await lookout.scan(vault)
  return existsSync(kept) ? [...done, `What was there is kept in ${kept}.`] : done
}

async function mend(mending: Mending, dropsHistory: boolean) {
  const { vault, registry } = mending
  const { repository } = vault
  const done: string[] = []
  let found = await examine(mending, vault)

  if (found.lost !== undefined || found.damaged.length > 0) {
    done.push(...(await mendObjects(mending, found.damaged)))
    found = await examine(mending, vault)
  }
  if (found.lost !== undefined && dropsHistory) {
    done.push(await beginAfresh(mending))
    found = await examine(mending, vault)
  }
  done.push(...(await mendBranch(mending)))
  if (found.lost !== undefined) return { done, isWhole: false }

  if (found.staleIndex !== undefined) {
    await rebuildIndexes(mending, vault)
    done.push('Its index was rebuilt from git.')
  }
  const gitIndex = join(repository.gitFolder, 'index')
  if (found.isGitIndexDamaged || (done.length > 0 && !existsSync(gitIndex))) {
    await mending.keep(gitIndex, copyFile)
    await mending.writer.prepareStaging(vault)
    if (await writeGitIndex(repository, registry.head(vault)))
      done.push("Git's index was written anew.")
  }
  return { done, isWhole: true }
}

async function mendObjects(mending: Mending, damaged: string[]): Promise<string[]> {
  const { vault } = mending
  const { gitFolder } = vault.repository
  await createRepository(vault.repository)
  for (const id of damaged) await mending.keep(loosePath(gitFolder, id), rename)

  const indexes = await lostPackIndexes(gitFolder)
  for (const path of indexes) {
    await mending.keep(path, rename)
    await writePackIndex(gitFolder, path)
  }

  const remade = await remakeObjects(mending, vault)
  return [
    ...(damaged.length > 0 ? [`Set aside ${plural(damaged.length, 'damaged git object')}.`] : []),
    ...(indexes.length > 0 ? [`Indexed ${plural(indexes.length, 'pack')} again.`] : []),
    ...(remade > 0 ? [`Made ${plural(remade, 'git object')} again.`] : []),
  ]
}

/** The database knows where the branch should be. One that names a real commit is someone's own. */
async function mendBranch(mending: Mending): Promise<string[]> {
  const { vault, registry, writer } = mending
  const { repository } = vault
  const head = registry.head(vault)
  const pending = writer.pendingCommit(vault)

  async function isSound(): Promise<boolean> {
    try {
      const commit = repository.branch.read()
      if (commit !== head) await repository.readCommit(commit)
      return true
    } catch {
      return false
    }
  }
  if (await isSound()) return []

  await createRepository(repository)
  await put(mending, 'HEAD', `ref: ${branchRef}\n`)
  if (!(await isSound())) {
    // A write whose intent is still open may have been acknowledged.
    const isStored = pending && (await firstLoss(repository, pending, head)) === undefined
    await put(mending, branchRef, `${isStored ? pending : head}\n`)
  }
  return ['Its branch was put back.']
}

async function put(mending: Mending, name: string, content: string): Promise<void> {
  const { gitFolder, stagingFolder } = mending.vault.repository
  await mending.keep(join(gitFolder, name), copyFile)
  await replaceFile(join(gitFolder, name), content, { stagingFolder })
}

/** A first commit of the notes that can be read. A file that differs from its lost note is then held. */
async function beginAfresh(mending: Mending): Promise<string> {
  const { vault, store, notes, registry, signing, clock } = mending
  const { repository } = vault
  if (store.get('SELECT 1 FROM sync_links WHERE vault_id = ?', vault.id)) {
    throw new CroftError('busy', 'It syncs, so its remote has the history that it has lost.', {
      remedy: 'Copy the objects of a clone into its .git/objects, or stop syncing it first.',
    })
  }

  const listed = notes.range(vault, '', '', Number.MAX_SAFE_INTEGER)
  const readable = []
  for (const { path, revision } of listed)
    if (await canRead(repository, revision, 'blob'))
      readable.push({ path, revision, previous: null })

  const author = authorOf(signing, 'croft')
  const { root, made } = await repository.trees.edit(null, readable)
  const summary = `Start afresh, since the history up to ${registry.head(vault)} was damaged`
  const fields = { tree: root, parents: [], author, at: clock.now(), summary }
  const commit = makeCommit(fields, author.signer)
  await storeObjects(repository, [...made, commit])

  // Without a branch nothing is served, and after a crash the next repair writes the right one.
  for (const name of [branchRef, 'packed-refs', 'index', 'logs'])
    await mending.keep(join(repository.gitFolder, name), rename)
  store.transaction(() => {
    store.run('UPDATE vaults SET head = ?, git_index_head = NULL WHERE id = ?', commit.id, vault.id)
    store.run('DELETE FROM write_intents WHERE vault_id = ?', vault.id)
    mending.history.clear(vault)
    notes.clear(vault)
  })
  return `Its history begins afresh, with ${readable.length} of ${plural(listed.length, 'note')}.`
}
