import {
  CroftError,
  type Share,
  type ShareSource,
  type VaultAccess,
} from '../../../contract/index.ts'
import { type Definition, group, listOption, option, readable, switchOption } from '../define.ts'
import { table } from '../terminal.ts'
import { noteId } from './notes.ts'

interface Identified {
  id: string
}

interface Granting {
  vault: string
  steward: string
  person?: string
}

const shares = group('shares', 'Share a copy of a note or a conversation', [
  readable({
    usage: 'list',
    summary: 'List what you received and what you sent',
    run: (call) => call('shares.list', {}),
    show: ({ received, sent }) =>
      table(
        [...received, ...sent].map((share) => [
          share.id,
          share.kind,
          direction(share),
          share.title,
        ]),
        'No shares.',
      ),
  }),
  readable({
    usage: 'preview <id>',
    summary: 'Print exactly what sharing a note or a conversation would give away',
    run: (call, { id }: Identified) => call('shares.preview', sourceOf(id)),
    show: showCopy,
  }),
  readable({
    usage: 'send <id>',
    summary: 'Give people a copy of a note or a conversation, as it is now',
    options: [
      listOption('--to <names>', 'the people who get it, such as Bob,Kit'),
      option('--everyone', 'everyone but guests').conflicts('to'),
    ],
    run(call, given: Identified & { to?: string[]; everyone?: boolean }) {
      const to = given.everyone ? 'everyone' : given.to
      if (to) return call('shares.create', { ...sourceOf(given.id), to })
      throw new CroftError('invalid_input', 'Nobody is named to share it with.', {
        remedy: 'Add --to NAMES or --everyone.',
      })
    },
    show: (share) => `Sent ${direction(share)}, as ${share.id}.`,
  }),
  readable({
    usage: 'copy <note> [path]',
    summary: 'Copy a note into the shared vault, under your name',
    run: (call, { note, path }: { note: string; path?: string }) =>
      call('shares.copyToHousehold', { id: noteId(note), path }),
    show: ({ id }) => `Copied to ${id}.`,
  }),
  readable({
    usage: 'read <id>',
    summary: 'Print a share',
    run: (call, { id }: Identified) => call('shares.read', { id }),
    show: showCopy,
  }),
  readable({
    usage: 'save <id> <into>',
    summary: 'Save a share to the memory of the agent that you name',
    run: (call, { id, into }: Identified & { into: string }) =>
      call('shares.save', { id, agent: into }),
    show: ({ id }) => `Saved as ${id}.`,
  }),
  readable({
    usage: 'dismiss <id>',
    summary: 'Take a share that you received off your list',
    run: (call, { id }: Identified) => call('shares.dismiss', { id }),
    show: () => 'Dismissed.',
  }),
  readable({
    usage: 'revoke <id>',
    summary: 'Take back a share that you sent',
    run: (call, { id }: Identified) => call('shares.revoke', { id }),
    show: () => 'Taken back. What anyone saved of it stays theirs.',
  }),
])

const whose = () =>
  option('--person <name>', "the steward's person, who can then learn what is in it")

const access = group('access', 'See who reaches which vault, and grant vaults to stewards', [
  readable({
    usage: 'show',
    summary: 'Show who can read and write each vault that you reach',
    run: (call) => call('access.read', {}),
    show: ({ vaults }) => vaults.map(showAccess).join('\n\n') || 'You reach no vault.',
  }),
  readable({
    usage: 'grant <vault> <steward>',
    summary: 'Let a steward read one of your vaults',
    options: [whose()],
    run: (call, { vault, steward, person }: Granting) =>
      call('access.grant', { vault, steward, person }),
    show: () => "Granted. The steward's person can now learn what is in that vault.",
  }),
  readable({
    usage: 'revoke <vault> <steward>',
    summary: "End a steward's reading of one of your vaults",
    options: [whose()],
    run: (call, { vault, steward, person }: Granting) =>
      call('access.revoke', { vault, steward, person }),
    show: () => 'Revoked. What the steward has noted already stays with it.',
  }),
])

const forGuests = () =>
  switchOption('--guests', 'whether guests get it, and with it its common note')

const householdAgents = group('household-agents', 'Make and retire agents that everyone talks to', [
  readable({
    usage: 'create <name>',
    summary: 'Make an agent that everyone talks to, each with a memory of their own',
    options: [option('--preset <id>', 'a starting point from croft agents presets'), forGuests()],
    run: (call, { name, preset, guests }: { name: string; preset?: string; guests?: boolean }) =>
      call('householdAgents.create', { name, preset, forGuests: guests }),
    show: ({ agent, note }) =>
      `It is "${agent}" among your agents. What it knows with everyone is in ${note}.`,
  }),
  readable({
    usage: 'update <name>',
    summary: 'Offer a household agent to guests, or stop offering it',
    options: [forGuests().makeOptionMandatory()],
    run: (call, { name, guests }: { name: string; guests: boolean }) =>
      call('householdAgents.update', { name, forGuests: guests }),
    show: ({ name, forGuests }) => `${name} is ${forGuests ? '' : 'not '}offered to guests.`,
  }),
  readable({
    usage: 'retire <name>',
    summary: 'End a household agent; nobody loses a conversation',
    run: (call, { name }: { name: string }) => call('householdAgents.retire', { name }),
    show: () => 'Retired. Each person keeps theirs as a private agent.',
  }),
])

export const sharingCommands: Definition[] = [shares, access, householdAgents]

/** A note's id always has a slash, and a conversation's never. */
function sourceOf(id: string): ShareSource {
  return id.includes('/') ? { kind: 'note', id: noteId(id) } : { kind: 'conversation', id }
}

function direction({ from, to }: Share): string {
  return to ? `to ${to.join(', ') || 'nobody'}` : `from ${from}`
}

function showCopy({ title, text }: { title: string; text: string }): string {
  return `${title}\n\n${text.trimEnd()}`
}

function showAccess({ name, entries }: VaultAccess): string {
  const rows = entries.map(({ person, agent, level, reason }) => [
    agent === null ? person : `${agent} (${person}'s)`,
    level,
    reason,
  ])
  return `soul://${name}/\n${table(rows).replace(/^/gm, '  ')}`
}
