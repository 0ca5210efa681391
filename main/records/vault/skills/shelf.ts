import type { AgentCaller, Caller } from '../../../base/caller.ts'
import { type Skill, skillFile } from '../../../contract/index.ts'
import type { Access } from '../access.ts'
import { noteId } from '../note-ids.ts'
import type { VaultParts } from '../parts.ts'
import type { Vault } from '../registry.ts'
import { reaching } from '../unavailable.ts'
import { unwrap } from './wrapping.ts'

export interface SkillFile {
  /** From the skill's folder. */
  file: string
  /** The note that keeps it. */
  note: { id: string; path: string; revision: string; bytes: number }
  /** The file itself, as it was at that revision. */
  read(): Promise<Buffer>
}

export type StoredSkill = Omit<Skill, 'files'> & { files: SkillFile[] }

/** What a prompt needs of a sound skill. `id` and `revision` are those of its SKILL.md. */
export type OfferedSkill = Record<'vault' | 'name' | 'description' | 'id' | 'revision', string>

export interface SkillShelf {
  /** By name, malformed ones too. With a name, only that one. */
  inVault(caller: Caller, vault: string, name?: string): Promise<StoredSkill[]>
  /** The agent's own sound skills, and then the household's of other names. */
  offeredTo(caller: AgentCaller): OfferedSkill[]
}

interface Row extends Record<'skill' | 'file' | 'path' | 'revision' | 'description', string> {
  bytes: number
  problem: string | null
  warning: string | null
}

// The range on the path keeps the cost from growing with the rest of the vault.
const selectRows = `
  SELECT skill, file, problem, warning, path, revision, bytes, description
  FROM notes CROSS JOIN skill_notes ON note_id = notes.id
  WHERE vault_id = ? AND path > 'skills/' AND path < 'skills0'`

export function createSkillShelf({ store, registry }: VaultParts, access: Access): SkillShelf {
  function fileOf(vault: Vault, { file, path, revision, bytes }: Row): SkillFile {
    const id = noteId(vault.name, path)
    const stored = () => reaching(vault, () => vault.repository.objects.read(revision, 'blob'))
    return {
      file,
      note: { id, path, revision, bytes },
      read: async () => unwrap(id, await stored()),
    }
  }

  function skillOf(vault: Vault, name: string, rows: Row[]): StoredSkill {
    const main = rows.find(({ file }) => file === skillFile)
    const problem = main ? (main.problem ?? undefined) : `Its folder has no ${skillFile}.`
    return {
      ...{ vault: vault.name, name, problem, warning: main?.warning ?? undefined },
      description: main && !problem ? main.description : '',
      files: rows.map((row) => fileOf(vault, row)),
    }
  }

  function soundIn(vault: Vault): OfferedSkill[] {
    const sql = `${selectRows} AND file = ? AND problem IS NULL ORDER BY path`
    return store
      .all<Row>(sql, vault.id, skillFile)
      .map(({ skill, description, path, revision }) => ({
        ...{ vault: vault.name, name: skill, description },
        ...{ id: noteId(vault.name, path), revision },
      }))
  }

  return {
    inVault(caller, vaultName, name) {
      const vault = registry.find(caller, vaultName)
      return access.consulting(vault, () => {
        const sql = `${selectRows} AND skill = coalesce(?, skill) ORDER BY path`
        const rows = store.all<Row>(sql, vault.id, name ?? null)
        return [...Map.groupBy(rows, ({ skill }) => skill)].map((each) => skillOf(vault, ...each))
      })
    },

    offeredTo(caller) {
      // A steward reads other agents' vaults, and takes no instructions from them.
      const reached = registry.visibleTo(caller)
      const own = reached.filter(({ agentId }) => agentId === caller.agent.id).flatMap(soundIn)
      const shared = reached.filter(({ kind }) => kind === 'shared').flatMap(soundIn)
      const taken = new Set(own.map(({ name }) => name))
      return [...own, ...shared.filter(({ name }) => !taken.has(name))]
    },
  }
}
