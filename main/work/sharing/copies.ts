import type { Caller } from '../../base/caller.ts'
import { sha256 } from '../../base/ids.ts'
import {
  CroftError,
  limits,
  type Message,
  type SharedCopy,
  type ShareSource,
  spokenText,
} from '../../contract/index.ts'
import { parseNote } from '../../records/vault/index.ts'
import type { HouseholdNeeds } from '../needs.ts'

/** Leaves room for the lines that saving a share adds, so that any share can become a note. */
const mostBytes = limits.noteBytes - 4096

/** What goes when something is shared. A preview and the share itself both come from here. */
export async function copyOf(
  needs: HouseholdNeeds,
  caller: Caller,
  source: ShareSource & { expectedFingerprint?: string | undefined },
): Promise<SharedCopy & { fingerprint: string }> {
  const { kind, id, expectedFingerprint } = source
  const { title, text } =
    kind === 'note' ? await ofNote(needs, caller, id) : ofConversation(needs, caller, id)

  if (text.trim() === '')
    throw new CroftError('invalid_input', `That ${kind} has no words to share.`)
  if (Buffer.byteLength(text) > mostBytes) {
    throw new CroftError(
      'too_large',
      `That ${kind} is too long to share: the limit is just under 5 MB.`,
      {
        remedy: 'Put the part that matters in a note, and share that.',
      },
    )
  }

  const fingerprint = sha256(JSON.stringify([title, text]))
  if (expectedFingerprint !== undefined && expectedFingerprint !== fingerprint) {
    throw new CroftError(
      'revision_conflict',
      `That ${kind} has changed since the preview, so nothing was shared.`,
      {
        remedy: 'Look at the new preview, and share again.',
      },
    )
  }
  return { kind, title, text, fingerprint }
}

/** Its file name and body. Its vault, folder, frontmatter and history stay behind. */
async function ofNote({ door }: HouseholdNeeds, caller: Caller, id: string) {
  const note = await door.handlers['notes.read']({ id }, caller)
  const title = note.id.slice(note.id.lastIndexOf('/') + 1, -'.md'.length)
  return { title, text: parseNote(note.text).body }
}

function ofConversation({ conversations }: HouseholdNeeds, caller: Caller, id: string) {
  const thread = conversations.find(caller, id)
  const { title, agent } = conversations.describe(thread)
  const speakers = { user: caller.person.name, assistant: agent }
  return { title, text: spokenOnly(conversations.messages.of(thread), speakers) }
}

/** What the two of them said to each other. A call's summary alone can name a private file. */
function spokenOnly(messages: Message[], speakers: Record<'user' | 'assistant', string>): string {
  const sections: string[] = []
  let lastRole: Message['role'] | undefined

  for (const { role, blocks, queued, wake } of messages) {
    if (queued || wake || (role !== 'user' && role !== 'assistant')) continue
    const hasImage = blocks.some(({ type }) => type === 'image')
    const said = [spokenText(blocks).trim(), hasImage ? '(An image was left out.)' : ''].filter(
      Boolean,
    )
    if (said.length === 0) continue

    if (role !== lastRole) sections.push(`### ${speakers[role]}`)
    sections.push(...said)
    lastRole = role
  }
  return `${sections.join('\n\n')}\n`
}
