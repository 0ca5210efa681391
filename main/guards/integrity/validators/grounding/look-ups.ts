import { readFile, stat } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import type { AgentCaller } from '../../../../base/caller.ts'
import { unlessMissing } from '../../../../base/failures.ts'
import { expandTilde, isWithin } from '../../../../base/home/index.ts'
import { decodeText } from '../../../../base/text.ts'
import { CroftError } from '../../../../contract/index.ts'
import { noteId } from '../../../../records/vault/index.ts'
import { followPath } from '../../../fences/index.ts'
import type { IntegrityNeeds } from '../../needs.ts'
import type { Citation } from './assertions.ts'

/** `unknown`: it lies where the agent may not look, so Croft has not looked either. */
export type Found =
  { note?: string; texts(): Promise<string[] | undefined> } | 'missing' | 'unknown'

const largestFileBytes = 1024 * 1024
const mostRevisions = 200
/** The door answers alike for what is hidden and what is not there. */
const absent = ['not_found', 'invalid_input', 'forgotten']

async function unlessAbsent<Value>(ask: () => Value | Promise<Value>): Promise<Value | undefined> {
  try {
    return await ask()
  } catch (error) {
    if (error instanceof CroftError && absent.includes(error.code)) return undefined
    throw error
  }
}

/** Finds what is cited, with the agent's rights. `read` has the revisions that it was shown. */
export function createLookUp(
  needs: IntegrityNeeds,
  caller: AgentCaller,
  read: { id: string; revision?: string }[],
  conversationId?: string,
): (citation: Citation) => Promise<Found> {
  const door = needs.door.handlers
  const { agent, folders } = needs.actorOf(caller, conversationId)

  async function findNote({ kind, name, revision }: Citation): Promise<Found> {
    const vaults =
      kind === 'id' ? [agent.vault] : needs.door.reachedBy(caller).map((each) => each.name)
    let id: string | null | undefined
    for (const vault of vaults) {
      const from = noteId(vault, 'index.md')
      const found = await unlessAbsent(() =>
        door['links.resolve']({ from, targets: [name] }, caller),
      )
      id ??= found?.links[0]?.id
    }
    const note = id ?? read.find((each) => each.id === name)?.id
    if (note === undefined) return 'missing'

    let revisions = [
      undefined,
      ...new Set(read.filter((each) => each.id === note).map((each) => each.revision)),
    ]
    if (revision !== undefined) {
      const history = await unlessAbsent(() =>
        door['notes.history']({ id: note, limit: mostRevisions }, caller),
      )
      const had = history?.entries.find((entry) => entry.revision?.startsWith(revision))?.revision
      if (!had) return history?.entries.length === mostRevisions ? 'unknown' : 'missing'
      revisions = [had]
    }
    const textAt = async (at?: string) =>
      (await unlessAbsent(() => door['notes.read']({ id: note, revision: at }, caller)))?.text ?? ''
    return { note, texts: () => Promise.all(revisions.slice(0, 8).map(textAt)) }
  }

  async function findFile(name: string): Promise<Found> {
    const roots = [agent.workspace, ...folders.map(({ path }) => path)]
    const open = await Promise.all(roots.map(async (root) => (await followPath(root)).location))
    const given = expandTilde(name.replace(/^folder:\/\/[^/]+\//, ''))
    let outcome: Found = 'missing'

    for (const path of isAbsolute(given) ? [given] : roots.map((root) => join(root, given))) {
      const { location, fault } = await followPath(path)
      if (fault || !open.some((root) => isWithin(location, root)) || (await isFenced(location))) {
        outcome = 'unknown'
        continue
      }
      const stats = await unlessMissing(stat(location))
      if (!stats) continue

      const isReadable = stats.isFile() && stats.size <= largestFileBytes
      const texts = async () => {
        const text = isReadable ? decodeText(await readFile(location)).text : undefined
        return text === undefined || text.includes('\0') || text.startsWith('%PDF')
          ? undefined
          : [text]
      }
      return { texts }
    }
    return outcome
  }

  async function isFenced(path: string): Promise<boolean> {
    try {
      await needs.fence.check({ access: 'read', path }, agent.workspace)
      return false
    } catch (error) {
      if (error instanceof CroftError && error.code === 'fenced') return true
      throw error
    }
  }

  return async (citation) => {
    const { kind, name } = citation
    const note = kind !== 'path' || name.endsWith('.md') ? await findNote(citation) : 'missing'
    return note === 'missing' && kind === 'path' ? findFile(name) : note
  }
}
