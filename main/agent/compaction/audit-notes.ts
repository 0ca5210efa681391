import type { AgentCaller } from '../../base/caller.ts'
import { localMinute } from '../../base/clock.ts'
import { newId } from '../../base/ids.ts'
import { CroftError } from '../../contract/index.ts'
import type { Door } from '../../records/vault/index.ts'

/** It holds none of the conversation's words, so deleting that leaves none behind. */
export async function writeAuditNote(
  door: Door,
  { person, agent }: AgentCaller,
  { at, conversationId, line }: { at: Date; conversationId: string; line: string },
): Promise<void> {
  const minute = localMinute(at)
  const path = `compactions/${minute.replace(' ', '-').replace(':', '')}-${newId().slice(-6)}.md`
  const text = `---\ndescription: A compaction at ${minute}\nconversation: "${conversationId}"\n---\n${line}\n`
  const changes = [{ path, expected: null, content: Buffer.from(text) }]

  const vault = door.vaultOf(person.id, agent.id)
  const refused = await door.bulk.write({ person }, vault, {
    summary: 'Note a compaction',
    changes,
    isCrofts: true,
  })
  if (refused.size > 0)
    throw new CroftError('already_exists', `Something is in the way of the audit note ${path}.`, {
      remedy: 'Rename whatever else is called "compactions" in that vault.',
    })
}
