import { lineEndOf, withLineEnds } from '../../base/text.ts'
import { CroftError, limits } from '../../contract/index.ts'
import {
  describePath,
  parseNote,
  type ParsedNote,
  settingsOf,
  withFields,
  withQuotedDescription,
} from './frontmatter.ts'
import { parseNoteId } from './note-ids.ts'
import { reviewSkill } from './skills/format.ts'

// What a write or an append makes of a note's text. Everything here is pure.

export interface Rewrite {
  path: string
  /** The note as it stands; null when it is new. */
  existing: string | null
  given: string
  description?: string | undefined
  byAgent: boolean
}

/** A body shorter than this can be halved by any honest correction. */
const shortestWarnedBody = 40

export function rewrittenText(rewrite: Rewrite): string {
  const { path, existing, description, byAgent } = rewrite
  const given = parseNote(withQuotedDescription(rewrite.given))
  const old = parseNote(existing ?? '')
  if (given.problem && byAgent) {
    throw new CroftError('invalid_input', given.problem, {
      remedy: 'Correct it, or send the body alone.',
    })
  }

  // A person's editor keeps line ends by itself. A model only ever writes LF.
  const oldLineEnd = byAgent && existing?.includes('\n') ? lineEndOf(existing) : undefined
  const body = oldLineEnd ? withLineEnds(given.body, oldLineEnd) : given.body
  const lineEnd = oldLineEnd ?? lineEndOf(body)

  let head = byAgent ? agentsHead(old, given) : given.head || old.head
  if (description !== undefined && !parseNote(head).problem) {
    head = withFields(head, { description }, lineEnd)
  }
  head ||= withFields('', { description: describePath(path) }, lineEnd)
  return joined(head, body, lineEnd)
}

/** A byte order mark belongs at the very start. After frontmatter it would spoil a heading. */
function joined(head: string, body: string, lineEnd: string): string {
  const mark = /^\uFEFF/
  const whole =
    head.replace(mark, '') +
    (/[\r\n]$/.test(head) || body === '' ? '' : lineEnd) +
    body.replace(mark, '')
  return mark.test(head) || mark.test(body) ? `\uFEFF${whole}` : whole
}

/** An agent may set fields, but what it leaves out stays, and so does a person's limit. */
function agentsHead(old: ParsedNote, given: ParsedNote): string {
  if (old.head === '' || given.head === '') return old.head || given.head

  const kept = old.fields.limit === undefined ? {} : { limit: old.fields.limit }
  return withFields(old.head, { ...given.fields, ...kept })
}

export function appendedText(rewrite: Rewrite): string {
  const { existing, given } = rewrite
  if (existing === null) return rewrittenText(rewrite)
  if (given === '') return existing

  const lineEnd = lineEndOf(existing)
  const separator =
    existing === '' || existing.endsWith('\n') || /^\r?\n/.test(given) ? '' : lineEnd
  return existing + separator + (lineEnd === '\r\n' ? withLineEnds(given, lineEnd) : given)
}

export function refuseIfTooLarge(id: string, text: string): void {
  const bytes = Buffer.byteLength(text)
  if (bytes <= limits.noteBytes) return

  const megabytes = (size: number) => `${Math.ceil((size / 2 ** 20) * 10) / 10} MB`
  throw new CroftError(
    'too_large',
    `${id} would be ${megabytes(bytes)}, and a note holds at most ${megabytes(limits.noteBytes)}.`,
    { remedy: 'Split it into several notes.' },
  )
}

/** Refuses a text that breaks its own `limit`, and returns what its writer should know. */
export function reviewText(id: string, existing: string | null, text: string): string[] {
  const note = parseNote(text)
  const { limit } = settingsOf(note, id)
  // A string's length counts an emoji twice, so it is only good for ruling the limit out.
  const characters = () => note.body.replace(/[\ud800-\udbff]/g, '').length
  if (limit !== undefined && note.body.length > limit && characters() > limit) {
    throw new CroftError(
      'too_large',
      `${id} would have ${characters()} characters, and its limit is ${limit}.`,
      { remedy: 'Shorten it, or move part of it to another note.' },
    )
  }

  const warnings = note.problem ? [`${note.problem} Agents cannot change the note meanwhile.`] : []
  const skill = reviewSkill(parseNoteId(id).path, note)
  if (skill.problem) warnings.push(`No agent is offered this skill. ${skill.problem}`)

  const before = parseNote(existing ?? '').body.length
  if (before >= shortestWarnedBody && note.body.length <= before / 2) {
    warnings.push(
      `This write shrank the note from ${before} to ${note.body.length} characters, half or less. ` +
        'The earlier text is in its history.',
    )
  }
  return warnings
}
