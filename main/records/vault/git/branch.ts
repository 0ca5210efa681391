import { existsSync, readFileSync, renameSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { syncFolder, writeNewFile } from '../../../base/durable-files.ts'
import { isMissing, systemCode, unlessMissing } from '../../../base/failures.ts'

export const branchRef = 'refs/heads/main'

export interface Branch {
  /** The commit that the branch names. Never guesses: an unreadable branch is a failure. */
  read(): string
  /** Replaces the ref atomically, if it still names `from`. Returns whether it did. */
  advance(from: string, to: string): Promise<boolean>
  /** Removes the lock that a crash left while advancing to this commit, and nobody else's. */
  releaseLockOf(commit: string): Promise<void>
}

export function createBranch(gitFolder: string): Branch {
  const refPath = join(gitFolder, branchRef)
  // Git's own lock file, so that Croft and a person's git exclude each other.
  const lockPath = `${refPath}.lock`

  function read(): string {
    if (readFileSync(join(gitFolder, 'HEAD'), 'latin1').trim() !== `ref: ${branchRef}`) {
      throw new Error('its .git/HEAD does not name the branch main')
    }

    const commit = readRef()
    if (commit === undefined) throw new Error('its branch main is missing')
    if (!/^[0-9a-f]{40}$/.test(commit)) throw new Error(`its .git/${branchRef} is damaged`)
    return commit
  }

  function readRef(): string | undefined {
    try {
      return readFileSync(refPath, 'latin1').trim()
    } catch (error) {
      if (!isMissing(error)) throw error
    }

    // `git gc` moves refs into this one file.
    const packedRefs = join(gitFolder, 'packed-refs')
    if (!existsSync(packedRefs)) return undefined
    const lines = readFileSync(packedRefs, 'latin1').split('\n')
    return lines.find((line) => line.endsWith(` ${branchRef}`))?.split(' ')[0]
  }

  async function lock(commit: string): Promise<void> {
    try {
      await writeNewFile(lockPath, `${commit}\n`)
    } catch (cause) {
      if (systemCode(cause) !== 'EEXIST') throw cause
      throw new Error(`another git program holds .git/${branchRef}.lock`, { cause })
    }
  }

  return {
    read,
    async advance(from, to) {
      await lock(to)
      let advanced = false
      try {
        if (read() !== from) return false
        renameSync(lockPath, refPath)
        advanced = true
      } finally {
        if (!advanced) await rm(lockPath, { force: true })
      }

      await syncFolder(dirname(refPath))
      return true
    },
    async releaseLockOf(commit) {
      const content = await unlessMissing(readFile(lockPath, 'latin1'))
      if (content !== undefined && `${commit}\n`.startsWith(content)) await rm(lockPath)
    },
  }
}
