import type { Caller, Handlers } from '../../base/caller.ts'
import { decodeText, excerpt, foldCase } from '../../base/text.ts'
import { CroftError, isAdult, sharedVault, type Skill, skillFile } from '../../contract/index.ts'
import {
  type BulkChange,
  type BulkRefusal,
  faultOfName,
  faultOfPath,
  faultOfSkillName,
  isInstructions,
  parseNote,
  reviewSkill,
  type SkillFile,
  skillFolder,
  type StoredSkill,
  wrapSkillFile,
} from '../../records/vault/index.ts'
import type { HouseholdNeeds } from '../needs.ts'
import { readSource, refuseIfTooLarge, tidyInstructions } from './sources.ts'

const refusals: Record<BulkRefusal, [CroftError['code'], string]> = {
  unfit: ['invalid_input', 'cannot be kept in a vault'],
  clash: ['invalid_input', 'has the name of another file or folder, apart from its case'],
  held: ['revision_conflict', 'has an edit from outside Croft, which waits in the inbox'],
  changed: ['revision_conflict', 'has changed since it was read'],
}

export function createSkillMethods({
  door,
  agents,
  fence,
}: HouseholdNeeds): Handlers<`skills.${string}`> {
  const lookUp = async (caller: Caller, vault: string, name: string) =>
    (await door.skills.inVault(caller, vault, name)).at(0)

  async function find(caller: Caller, vault: string, name: string): Promise<StoredSkill> {
    const skill = await lookUp(caller, vault, name)
    if (skill) return skill
    throw new CroftError(
      'not_found',
      `There is no skill named "${excerpt(name, 80)}" in that vault.`,
    )
  }

  async function commit(caller: Caller, vault: string, summary: string, changes: BulkChange[]) {
    if (vault.toLowerCase() === sharedVault && !isAdult(caller.person.role))
      throw new CroftError('forbidden', "Only an adult can change the household's skills.")

    const [refused] = await door.bulk.write(caller, vault, { summary, changes, isWhole: true })
    if (!refused) return
    const [code, why] = refusals[refused[1]]
    throw new CroftError(code, `${refused[0]} ${why}, so nothing was changed.`)
  }

  return {
    async 'skills.list'({ agent }, caller) {
      const agentId = agent === undefined ? undefined : agents.narrow(caller, agent).agent.id
      const vaults = door
        .reachedBy(caller)
        .filter(
          (vault) => agentId === undefined || vault.kind === 'shared' || vault.agentId === agentId,
        )
      const lists = await Promise.all(vaults.map(({ name }) => door.skills.inVault(caller, name)))
      return { skills: lists.flat().map(shown) }
    },

    async 'skills.read'({ vault, name, file }, caller) {
      const found = fileIn(await find(caller, vault, name), file)
      const content = await found.read()
      const { text } = decodeText(content)
      return {
        text: text.includes('\0') ? null : text,
        bytes: content.length,
        revision: found.note.revision,
      }
    },

    async 'skills.write'({ vault, name, file: given, text, expectedRevision: expected }, caller) {
      const file = isInstructions(given) ? skillFile : given
      const skill = await (file === skillFile && text !== null ? lookUp : find)(caller, vault, name)
      const old = skill?.files.find((each) => each.file === file)
      if (old && expected === null)
        throw new CroftError('already_exists', `The skill "${name}" already has a ${file}.`)

      if (skill && text === null) {
        if (file === skillFile)
          throw new CroftError(
            'invalid_input',
            `A skill cannot do without ${skillFile}. Remove it whole.`,
          )
        const change = { ...deletionOf(fileIn(skill, file)), expected }
        await commit(caller, vault, `Delete ${file} of the skill ${name}`, [change])
      } else if (text !== null) {
        const content = file === skillFile ? tidyInstructions(text) : Buffer.from(text)
        const others = (skill?.files ?? []).filter((each) => each !== old)
        refuseIfTooLarge([
          { path: file, bytes: content.length },
          ...(await Promise.all(others.map(sizeOf))),
        ])

        const note = noteFor(name, file, content)
        const change = { ...note, path: old?.note.path ?? note.path, expected }
        await commit(caller, vault, `Write ${file} of the skill ${name}`, [change])
      }
      return shown(await find(caller, vault, name))
    },

    async 'skills.add'({ vault, path, replace }, caller) {
      const { name, files, skipped } = await readSource(fence, path)
      const notes = [...files].map(([file, content]) => noteFor(name, file, content))
      const old = (await lookUp(caller, vault, name))?.files ?? []
      if (old.length > 0 && !replace) {
        throw new CroftError('already_exists', `There is already a skill named "${name}" there.`, {
          remedy: 'Ask to replace it, or remove it first.',
        })
      }

      const oldAt = (path: string) => old.find(({ note }) => foldCase(note.path) === foldCase(path))
      const kept = new Set(notes.map(({ path }) => oldAt(path)))
      await commit(caller, vault, `Add the skill ${name}`, [
        ...old.filter((each) => !kept.has(each)).map(deletionOf),
        ...notes.map(({ path, content }) => {
          const before = oldAt(path)?.note
          return { path: before?.path ?? path, expected: before?.revision ?? null, content }
        }),
      ])
      return { ...shown(await find(caller, vault, name)), skipped }
    },

    async 'skills.remove'({ vault, name }, caller) {
      const { files } = await find(caller, vault, name)
      await commit(caller, vault, `Remove the skill ${name}`, files.map(deletionOf))
      return {}
    },
  }
}

/** The note that would keep a file. Throws where it cannot, or where the skill would be malformed. */
function noteFor(name: string, file: string, given: Buffer): { path: string; content: Buffer } {
  const { inner, bytes: content } = wrapSkillFile(file, given)
  const path = skillFolder(name) + inner
  const problem =
    (file === skillFile ? reviewSkill(path, parseNote(content.toString())).problem : undefined) ??
    faultOfSkillName(name)
  if (problem) throw new CroftError('invalid_input', problem)

  const fault = faultOfPath(path) ?? file.split('/').map(faultOfName).find(Boolean)
  if (fault)
    throw new CroftError('invalid_input', `A skill cannot hold "${excerpt(file, 120)}": ${fault}.`)
  return { path, content }
}

function fileIn({ name, files }: StoredSkill, file: string): SkillFile {
  const found = files.find((each) => each.file === file)
  if (found) return found
  throw new CroftError('not_found', `The skill "${name}" has no file "${excerpt(file, 120)}".`)
}

async function sizeOf(each: SkillFile): Promise<{ path: string; bytes: number }> {
  return { path: each.file, bytes: (await each.read()).length }
}

function deletionOf({ note }: SkillFile): BulkChange {
  return { path: note.path, expected: note.revision, content: null }
}

function shown(skill: StoredSkill): Skill {
  return { ...skill, files: skill.files.map(({ file }) => file) }
}
