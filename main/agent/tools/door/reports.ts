import { plural } from '../../../base/text.ts'
import {
  describeFailure,
  type Output,
  type RecallHit,
  type Written,
} from '../../../contract/index.ts'

// What a model is told of each of the door's answers.

/** A note can be 5 MB, which no window holds. */
const longestRead = 40_000

const doubt = (why: string | undefined) => (why ? [`This may be out of date. ${why}`] : [])

export function reportRead(note: Output<'notes.read'>, offset: number): string {
  const end = offset + longestRead
  const remarks = [
    `${note.id} at revision ${note.revision}`,
    note.problem,
    ...doubt(note.unvalidated),
    note.readOnly && 'It is read-only for you.',
    note.heldEdit && 'A person edited it outside Croft. This is the last accepted text.',
    (offset > 0 || end < note.text.length) &&
      `This is only part of its ${note.text.length} characters, so do not write it back whole.`,
    end < note.text.length && `Read on with offset ${end}.`,
  ]
  return `${remarks.filter(Boolean).join('\n')}\n\n${note.text.slice(offset, end).toWellFormed()}`
}

export function reportList({ notes, next, unvalidated }: Output<'notes.list'>): string {
  const lines = notes.map(({ id, description }) => `${id}: ${description}`)
  if (next) lines.push(`There are more. List again with cursor "${next}".`)
  return [lines.join('\n') || 'There are no notes there.', ...doubt(unvalidated)].join('\n')
}

/** The conversation that asks holds the very words, so it is left out. */
export function reportSearch(found: Output<'recall.search'>, asking: string | undefined): string {
  const { mode, notices, unavailable } = found
  const hits = found.hits.filter(({ id }) => id !== asking)
  const how = mode === 'hybrid' ? 'by words or meaning' : 'those words'
  return [
    ...(hits.length > 0 ? hits.map(hitLines) : [`Nothing that was searched matches ${how}.`]),
    ...unavailable.map(({ error }) => `Not searched: ${describeFailure(error)}`),
    ...notices,
  ].join('\n')
}

/** A conversation cannot be opened as a note can, so its whole passage is given. */
function hitLines({ kind, id, title, day, snippet, passage, matched }: RecallHit): string {
  const why = matched === 'words' ? '' : ` (by ${matched})`
  return kind === 'note'
    ? `${id}${why}\n  ${snippet || title}`
    : `Conversation ${JSON.stringify(title)}, ${day}${why}\n  ${passage.replaceAll('\n', '\n  ')}`
}

export function reportHistory({ entries }: Output<'notes.history'>): string {
  return entries
    .map(
      ({ at, author, summary, revision }) => `${at} ${author}: ${summary} (${revision ?? 'gone'})`,
    )
    .join('\n')
}

export function reportStatus(status: Output<'vaults.status'>): string {
  const { name, notes, heldEdits, head, unvalidated } = status
  const size = `${plural(notes, 'note')}, ${plural(heldEdits, 'held edit')}`
  return [`${name}: ${size}, at commit ${head}.`, ...doubt(unvalidated)].join('\n')
}

export function reportSync(outcome: Output<'vaults.sync'>): string {
  const { received, sent, conflicts, refused, unvalidated } = outcome
  return [
    `Synced: ${plural(received, 'note')} came in, and ${sent ? 'my changes were sent' : 'there was nothing to send'}.`,
    ...(conflicts > 0 ? [`${plural(conflicts, 'conflict')} went to a person.`] : []),
    ...(refused.length > 0
      ? [`Refused ${plural(refused.length, 'file')} that cannot be notes.`]
      : []),
    ...doubt(unvalidated),
  ].join('\n')
}

export function reportAudit({ commits, verified, problems }: Output<'vaults.audit'>): string {
  const faults = problems.slice(0, 20).map(({ commit, problem }) => `${commit}: ${problem}`)
  const counts = `${verified} of ${plural(commits, 'commit')} verified, ${plural(problems.length, 'problem')}.`
  return [counts, ...faults].join('\n')
}

export function reportWritten({ id, revision, previousRevision, warnings }: Written): string {
  const outcome = revision === previousRevision ? `${id} is unchanged` : `Saved ${id}`
  return [
    `${outcome}, at revision ${revision}.`,
    ...warnings.map((each) => `Warning: ${each}`),
  ].join('\n')
}
