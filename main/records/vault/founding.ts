import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Caller } from '../../base/caller.ts'
import { makeFolder, replaceFile } from '../../base/durable-files.ts'
import type { AgentStanding } from '../../contract/index.ts'
import { authorOf } from './authors.ts'
import { indexCommit, prepareCommit, refreshWorkingFiles, storeObjects } from './commit-steps.ts'
import { branchRef } from './git/branch.ts'
import { createRepository, repositoryAt } from './git/repository.ts'
import type { VaultParts } from './parts.ts'
import type { Vault } from './registry.ts'
import { reaching } from './unavailable.ts'

export interface Founding {
  /** The person whose vault it is. */
  caller: Caller
  /** Absent for the shared vault. */
  agent?: { id: string; name: string; standing: AgentStanding }
  /** The first notes by path, given the vault's name. */
  notes(vaultName: string): Record<string, string>
  /** Runs in the transaction that adds the vault, so that its agent and it appear together. */
  together?(): void
}

const topFolders = {
  agent: ['core', 'index', 'memory', 'library', 'playbook', 'journal', 'todos'],
  shared: ['core', 'index'],
}

/** Makes a vault whole on disk, and only then known. One at a time. */
export async function foundVault(parts: VaultParts, founding: Founding): Promise<Vault> {
  const { caller, agent } = founding
  const kind = agent ? 'agent' : 'shared'
  const { name, folder } = parts.registry.reserve(
    agent
      ? {
          agentName: agent.name,
          isGuestAgent: agent.standing === 'guest',
          handle: parts.people.handleOf(caller.person.id),
        }
      : 'shared',
  )
  const repository = repositoryAt(join(parts.home.vaults, folder))

  const request = {
    author: authorOf(parts.signing, agent ? caller : 'croft'),
    summary: `Start the vault "${name}"`,
    changes: Object.entries(founding.notes(name)).map(([path, text]) => ({
      path,
      previous: null,
      bytes: Buffer.from(text),
    })),
  }

  return reaching({ name, repository }, async () => {
    try {
      await makeFolder(dirname(repository.folder), 0o700)
      await createRepository(repository)
      for (const top of topFolders[kind]) await makeFolder(join(repository.folder, top))
      const { record, objects } = await prepareCommit(repository, request, [], parts.clock.now())
      await storeObjects(repository, objects)
      await replaceFile(join(repository.gitFolder, branchRef), `${record.commit}\n`)
      const refreshed = await refreshWorkingFiles(repository, record.changes)

      return parts.store.transaction(() => {
        const owners = { personId: caller.person.id, agentId: agent?.id ?? null }
        const vault = parts.registry.add({ name, folder, kind, ...owners }, record.commit)
        indexCommit(parts, vault, record, refreshed)
        founding.together?.()
        return vault
      })
    } catch (error) {
      // The folder was made just now, and holds nothing that anyone was promised.
      await rm(repository.folder, { recursive: true, force: true })
      throw error
    }
  })
}
