import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import { messageOf, systemCode, unlessMissing } from '../../../base/failures.ts'
import { openReader } from '../../../base/store/index.ts'
import { plural } from '../../../base/text.ts'
import { loosePath } from '../git/objects.ts'
import { endsInChecksum } from '../git/packs.ts'
import { acceptedLine, type Repository, repositoryAt } from '../git/repository.ts'
import { looseObjects } from '../packing.ts'

/** What an audit does not look at. It reads all of a vault's history, so it runs in a worker. */
export interface Examination {
  /** Loose objects whose bytes are not what their name says. */
  damaged: string[]
  /** The first thing in the accepted history that cannot be read. */
  lost: string | undefined
  /** How the list of notes differs from git. */
  staleIndex: string | undefined
  isGitIndexDamaged: boolean
}

interface Indexed {
  head: string
  isWriting: number
  hasHistory: number
  revisions: string
}

export async function examineVault(request: {
  database: string
  vaultId: number
  folder: string
}): Promise<Examination> {
  const repository = repositoryAt(request.folder)
  const indexed = readIndex(request.database, request.vaultId)
  const lost = await firstLoss(repository, indexed.head)

  return {
    damaged: await damagedObjects(repository),
    lost,
    staleIndex: (lost ?? indexed.isWriting) ? undefined : await difference(repository, indexed),
    isGitIndexDamaged: isGitIndexDamaged(repository),
  }
}

/** One statement, so that the head and the notes are of one moment. */
function readIndex(database: string, vaultId: number): Indexed {
  const reader = openReader(database)
  try {
    return reader.one(
      `SELECT head, EXISTS (SELECT 1 FROM write_intents WHERE vault_id = :vaultId) AS isWriting,
         EXISTS (SELECT 1 FROM note_history WHERE vault_id = :vaultId) AS hasHistory,
         (SELECT json_group_object(path, revision) FROM notes WHERE vault_id = :vaultId) AS revisions
       FROM vaults WHERE id = :vaultId`,
      { vaultId },
    )
  } finally {
    reader.close()
  }
}

/** With `until`, only what has been added since that commit. */
export async function firstLoss(
  repository: Repository,
  head: string,
  until?: string,
): Promise<string | undefined> {
  const read = new Set<string>()
  try {
    for await (const { id, tree, parents } of acceptedLine(repository, head)) {
      if (id === until) break
      const before = parents[0] ? (await repository.readCommit(parents[0])).tree : null
      for (const { revision } of await repository.trees.compare(before, tree)) {
        if (revision === null || read.has(revision)) continue
        await repository.objects.read(revision, 'blob')
        read.add(revision)
      }
    }
    return undefined
  } catch (error) {
    return messageOf(error)
  }
}

async function damagedObjects({ gitFolder }: Repository): Promise<string[]> {
  const damaged: string[] = []
  for (const id of (await unlessMissing(looseObjects(gitFolder))) ?? []) {
    // It may have been packed since it was listed.
    const bytes = await unlessMissing(readFile(loosePath(gitFolder, id)))
    if (bytes && idOfLoose(bytes) !== id) damaged.push(id)
  }
  return damaged
}

function idOfLoose(compressed: Buffer): string | undefined {
  try {
    return createHash('sha1').update(inflateSync(compressed)).digest('hex')
  } catch (error) {
    if (systemCode(error)?.startsWith('Z_')) return undefined
    throw error
  }
}

async function difference(repository: Repository, indexed: Indexed): Promise<string | undefined> {
  const listed = new Map(Object.entries(JSON.parse(indexed.revisions) as Record<string, string>))
  const { tree } = await repository.readCommit(indexed.head)
  const accepted = await repository.trees.compare(null, tree)

  let wrong = 0
  for (const { path, revision } of accepted) {
    if (listed.get(path) !== revision) wrong++
    listed.delete(path)
  }
  wrong += listed.size
  if (wrong > 0) return `it differs from git in ${plural(wrong, 'note')}`
  return accepted.length > 0 && !indexed.hasHistory ? 'it has no history' : undefined
}

function isGitIndexDamaged({ gitFolder }: Repository): boolean {
  const path = join(gitFolder, 'index')
  if (!existsSync(path)) return false

  const bytes = readFileSync(path)
  if (!bytes.subarray(0, 4).equals(Buffer.from('DIRC'))) return true
  // With index.skipHash, git ends it in zeros.
  return bytes.subarray(-20).some((byte) => byte !== 0) && !endsInChecksum(bytes)
}
