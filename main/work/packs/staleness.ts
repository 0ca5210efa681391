import type { AgentCaller } from '../../base/caller.ts'
import { createBreather } from '../../base/slices.ts'
import { excerpt, plural } from '../../base/text.ts'
import { CroftError, type PackChange, type PackPart } from '../../contract/index.ts'
import { goneCodes } from './assembly.ts'
import type { PackNeeds } from './needs.ts'
import { openQuestions } from './open-questions.ts'
import type { Heading } from './seal.ts'
import { createSourceReader, entryPart, fingerprintOf, type SourceReader } from './sources.ts'

type Change = Omit<PackChange, 'part'>

const namedAtMost = 50

/** How a pack differs from its sources as they are now. `parts` are those that are not erased. */
export async function changesSince(
  needs: PackNeeds,
  caller: AgentCaller,
  heading: Heading,
  parts: PackPart[],
): Promise<PackChange[]> {
  const reader = createSourceReader(needs, caller)
  const isRestart = heading.kind === 'restart'
  const hasEntries = isRestart || parts.some(({ kind }) => kind === 'entry')
  const entries = hasEntries ? await reader.entries() : []
  const waiting = isRestart ? await openQuestions(needs, caller, entries) : []

  const standing = new Set([...entries.map(entryPart), ...waiting].map(versionOf))
  const changes: PackChange[] = []
  const breathe = createBreather()
  for (const [at, part] of parts.entries()) {
    const change =
      part.subject === undefined
        ? await changeOfSource(reader, part)
        : changeOfSubject(part, standing.has(versionOf(part)))
    if (change) changes.push({ ...change, part: at })
    await breathe()
  }

  const erased = heading.hashes.length - parts.length
  if (erased > 0) {
    const text = `${plural(erased, 'part')} went with a deleted conversation or an erased note.`
    changes.push({ how: 'erased', text })
  }
  if (!isRestart) return changes

  const [held, passedOver] = [new Set(parts.map(versionOf)), new Set(heading.passedOver)]
  const added = [
    ...entries.filter((each) => !passedOver.has(fingerprintOf(each))).map(entryPart),
    ...waiting,
  ].filter((each) => !held.has(versionOf(each)))
  const news = added.slice(0, namedAtMost).map((each) => `${nameOf(each)} is new.`)
  if (added.length > namedAtMost) news.push(`${added.length - namedAtMost} more are new.`)
  return [...changes, ...news.map((text) => ({ how: 'added' as const, text }))]
}

function versionOf({ subject, revision }: Pick<PackPart, 'subject' | 'revision'>): string {
  return `${subject} ${revision}`
}

function nameOf({ kind, label, text }: Pick<PackPart, 'kind' | 'label' | 'text'>): string {
  if (kind === 'waiting') return 'A question in the inbox'
  if (kind === 'entry') return `The ${label.toLowerCase()} “${excerpt(text, 80)}”`
  if (kind === 'note') return `The note ${label.replace(/^soul:\/\/[^/]+\//, '')}`
  return kind === 'conversation' ? `The conversation “${label}”` : `The ${kind} ${label}`
}

function changeOfSubject(part: PackPart, stands: boolean): Change | undefined {
  const fate = part.kind === 'entry' ? 'was superseded or retired' : 'has been answered'
  return stands ? undefined : { how: 'gone', text: `${nameOf(part)} ${fate}.` }
}

async function changeOfSource(reader: SourceReader, part: PackPart): Promise<Change | undefined> {
  if (!part.source) return undefined
  try {
    const { revision } = await reader.read(part.source)
    if (revision === part.revision) return undefined
    return { how: 'changed', text: `${nameOf(part)} has changed.` }
  } catch (error) {
    if (!(error instanceof CroftError)) throw error
    return goneCodes.includes(error.code)
      ? { how: 'gone', text: `${nameOf(part)} is gone, or out of reach.` }
      : { how: 'unchecked', text: `${nameOf(part)} could not be checked. ${error.message}` }
  }
}
