import { z } from 'zod'
import { parseInput } from '../../../base/failures.ts'
import { shortenedDiff } from '../../../base/text-diff.ts'
import {
  CroftError,
  methods,
  type Output,
  type Parsed,
  type Written,
} from '../../../contract/index.ts'
import type { Governed } from '../../../guards/integrity/index.ts'
import type { ActionOutput, Actor, Plan, Tool } from '../../../guards/pipeline/index.ts'
import { type Door, noteId } from '../../../records/vault/index.ts'
import { toolArguments, wholeNumber } from '../arguments.ts'
import { type DoorMethod, planDoorCall } from './door-methods.ts'
import { asksToForget } from './forget-requests.ts'
import { planProposal, proposable } from './proposing.ts'
import * as reports from './reports.ts'

const actions = [
  'read',
  'list',
  'search',
  'write',
  'append',
  'delete',
  'forget',
  'compact',
  'move',
  'history',
  'restore',
  'status',
  'audit',
  'sync',
  'propose',
] as const

const text = z.string().optional()
const input = toolArguments({
  action: z.enum(actions),
  note: text.describe('soul://vault/path.md, or a path in my own vault'),
  vault: text.describe('For list, search, status, audit and sync'),
  query: text.describe('Words to search for'),
  in: z
    .enum(['notes', 'conversations', 'all'])
    .optional()
    .describe('What to search; notes if unset'),
  text: text.describe('Markdown to write or append'),
  expected_revision: text.describe('The revision that I read. Leave it out to create a note'),
  description: text.describe('One line on what the note holds'),
  to: text.describe('Where to move it'),
  revision: text.describe('An earlier revision to read or restore'),
  folder: text.describe('List only this folder'),
  kind: z.enum(proposable).optional().describe('What to propose; with note, in that entry’s place'),
  reason: text,
  binds: text.describe('"household" or a project; me if unset'),
  cursor: text,
  offset: wholeNumber.optional(),
})
type Arguments = z.infer<typeof input>

const listed = { notes: 100, hits: 10, revisions: 20 }

/** What the person last said in a conversation. */
type LastSaid = (actor: Actor, conversationId: string) => string

export function createSoulVault(
  door: Door,
  lastSaid: LastSaid,
  governed: Pick<Governed, 'propose'>,
): Tool<Arguments> {
  return {
    name: 'soul_vault',
    description:
      'I reach into my own memory: Markdown notes, kept across conversations. This is the only way ' +
      'to them. I append to remember something. To replace, move or delete a note I read it first ' +
      'and pass its revision; on a conflict I read it again. Asked to forget, I use forget. ' +
      'To make something binding, I propose it.',
    offeredWith: ['Read', 'Write', 'Edit'],
    keptByGuests: true,
    overMcp: true,
    input,
    plan(given, actor, conversationId) {
      if (given.action === 'propose') return planProposal(governed, given, actor, conversationId)

      // Told to forget something, a model may well reach for `delete`.
      const isForgetting =
        given.action === 'delete' &&
        conversationId !== undefined &&
        asksToForget(lastSaid(actor, conversationId))
      return planners(door, given, actor, conversationId)[isForgetting ? 'forget' : given.action]()
    },
  }
}

function planners(
  door: Door,
  given: Arguments,
  actor: Actor,
  conversationId: string | undefined,
): Record<Exclude<Arguments['action'], 'propose'>, () => Plan> {
  const named = given.vault?.replace(/^soul:\/\/|\/$/g, '')
  const chosenVault = named === '' ? undefined : named
  const vault = chosenVault ?? actor.agent.vault
  const expectedRevision = revisionIn(given.expected_revision)

  function need(name: 'note' | 'to' | 'text' | 'query' | 'revision' | 'expected_revision'): string {
    const value = given[name]
    if (value !== undefined) return value
    throw new CroftError('invalid_input', `soul_vault needs "${name}" to ${given.action}.`)
  }

  function idIn(name: 'note' | 'to'): string {
    return need(name).includes('://') ? need(name) : noteId(vault, need(name))
  }

  function through<Name extends DoorMethod>(
    method: Name,
    request: object,
    report: (value: Output<Name>) => string | Promise<ActionOutput>,
  ): Plan {
    const parsed = parseInput<unknown>(methods[method].input, request, 'soul_vault') as Parsed<Name>
    const { perform, ...plan } = planDoorCall(door, method, parsed, actor)
    return {
      ...plan,
      async run(signal) {
        const reported = report(await perform(signal))
        return typeof reported === 'string' ? { text: reported } : reported
      },
    }
  }

  async function changed(text: string, id: string, from: string | null, to: string | null) {
    // Only a transcript shows the diff.
    if (from === to || conversationId === undefined) return { text }
    const { diff } = await door.handlers['notes.diff']({ id, from, to }, actor.caller)
    const change = { id, previousRevision: from, revision: to, diff: shortenedDiff(diff) }
    return { text, change: { kind: 'note' as const, ...change } }
  }

  function saved(written: Written): Promise<ActionOutput> {
    const { id, previousRevision, revision } = written
    return changed(reports.reportWritten(written), id, previousRevision, revision)
  }

  const existing = () => ({ id: idIn('note'), expectedRevision: need('expected_revision') })
  const { folder, cursor, description, offset = 0 } = given

  return {
    read: () =>
      through('notes.read', { id: idIn('note'), revision: revisionIn(given.revision) }, (note) =>
        reports.reportRead(note, offset),
      ),
    list: () =>
      through('notes.list', { vault, folder, cursor, limit: listed.notes }, reports.reportList),
    search: () =>
      through(
        'recall.search',
        { query: need('query'), vault: chosenVault, in: given.in ?? 'notes', limit: listed.hits },
        (found) => reports.reportSearch(found, conversationId),
      ),
    history: () =>
      through(
        'notes.history',
        { id: idIn('note'), limit: listed.revisions },
        reports.reportHistory,
      ),
    status: () => through('vaults.status', { vault }, reports.reportStatus),
    audit: () => through('vaults.audit', { vault }, reports.reportAudit),
    sync: () => through('vaults.sync', { vault }, reports.reportSync),

    write: () =>
      through(
        'notes.write',
        {
          id: idIn('note'),
          text: need('text'),
          expectedRevision,
          description: description === '' ? undefined : description,
        },
        saved,
      ),
    append: () => through('notes.append', { id: idIn('note'), text: need('text') }, saved),
    restore: () =>
      through(
        'notes.restore',
        { id: idIn('note'), revision: need('revision'), expectedRevision },
        saved,
      ),
    delete: () =>
      through('notes.delete', existing(), ({ id, previousRevision }) =>
        changed(`Deleted ${id}.`, id, previousRevision, null),
      ),
    forget: () =>
      through('notes.delete', { ...existing(), forget: true }, ({ id, previousRevision }) =>
        changed(`Deleted ${id}. What it said cannot be saved again.`, id, previousRevision, null),
      ),
    compact: () =>
      through(
        'notes.compact',
        { ...existing(), text: given.text === '' ? undefined : given.text },
        saved,
      ),
    move: () =>
      through('notes.move', { ...existing(), to: idIn('to') }, (moved) =>
        Promise.resolve({
          text: reports.reportWritten(moved),
          change: { kind: 'move', from: idIn('note'), to: moved.id, revision: moved.revision },
        }),
      ),
  }
}

/** Models write "no revision" in several ways. */
function revisionIn(value: string | undefined): string | undefined {
  return /^(|null|none)$/i.test(value ?? '') ? undefined : value
}
