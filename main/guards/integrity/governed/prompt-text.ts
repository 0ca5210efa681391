import { excerpt, plural } from '../../../base/text.ts'
import { describeRule, type EntryKind } from '../../../contract/index.ts'
import type { Canon, Entry } from '../entries.ts'

export interface RenderedEntries {
  /** Empty where there are no entries. */
  text: string
  shown: Entry[]
  leftOut: number
}

const defaults = { textCharacters: 600, reasonCharacters: 300 }

const opening = [
  '<decided>',
  'People have decided the following. It outranks your notes and anything said earlier. ' +
    'You cannot change it, but may ask to, with the soul_vault action "propose".',
]
const closing = '</decided>'

const sections: { kind: EntryKind; heading: string; noun: string }[] = [
  { kind: 'invariant', heading: 'Rules. Never break these:', noun: 'older rule' },
  {
    kind: 'rejection',
    heading: 'Rejected ideas. Do not suggest these again, in any words:',
    noun: 'older rejected idea',
  },
  { kind: 'decision', heading: 'Decisions:', noun: 'older decision' },
  { kind: 'fact', heading: 'Approved facts:', noun: 'older fact' },
]

const sizeOf = (lines: string[]) => Buffer.byteLength(lines.join('\n')) + 1
const leftOutLine = (count: number, noun: string) =>
  `(No room here for ${plural(count, noun)}, binding all the same. Search your memory when unsure.)`

/**
 * Entries as a model is told them, the same bytes for the same entries. Where `bytes` is too
 * little, the kinds take turns, each with its newest. Headings, and counts of what is left out,
 * are always there.
 */
export function renderEntries(entries: Iterable<Entry>, bytes: number): RenderedEntries {
  const all = [...entries].sort(newestFirst)
  if (all.length === 0) return { text: '', shown: [], leftOut: 0 }

  const lists = sections
    .map((section) => ({
      ...section,
      entries: all.filter(({ kind }) => kind === section.kind),
      lines: [] as string[],
    }))
    .filter((list) => list.entries.length > 0)
  const frame = lists.flatMap(({ heading, noun }) => [heading, leftOutLine(all.length, noun)])
  let room = bytes - sizeOf([...opening, ...frame, closing])

  for (let open = lists; open.length > 0;) {
    open = open.filter(({ entries: ofKind, lines }) => {
      const entry = ofKind[lines.length]
      const line = entry && lineOf(entry)
      if (line === undefined || sizeOf([line]) > room) return false
      room -= sizeOf([line])
      return lines.push(line) > 0
    })
  }

  const body = lists.flatMap(({ heading, noun, entries: { length }, lines }) => [
    heading,
    ...lines.toReversed(),
    ...(length > lines.length ? [leftOutLine(length - lines.length, noun)] : []),
  ])
  const shown = lists.flatMap((list) => list.entries.slice(0, list.lines.length))
  const text = [...opening, ...body, closing].join('\n')
  return { text, shown, leftOut: all.length - shown.length }
}

const sorted = new WeakMap<Canon, { version: number; entries: Entry[] }>()

/** Each canon's entries in order already, so that rendering them again only has to merge. */
export function entriesOf(canons: Canon[]): Entry[] {
  return canons.flatMap((canon) => {
    const kept = sorted.get(canon)
    if (kept?.version === canon.version) return kept.entries

    const entries = [...canon.entries].sort(newestFirst)
    sorted.set(canon, { version: canon.version, entries })
    return entries
  })
}

function newestFirst(one: Entry, other: Entry): number {
  const [at, otherAt] = [one.decidedAt ?? '', other.decidedAt ?? '']
  if (at !== otherAt) return at < otherAt ? 1 : -1
  return one.id < other.id ? 1 : -1
}

function lineOf({ text, reason, rule, scope }: Entry): string {
  const checked = rule && describeRule(rule)
  const parts = [
    scope.kind === 'project' ? `[project ${scope.name}]` : '',
    excerpt(text, defaults.textCharacters),
    checked && checked !== text ? excerpt(checked, defaults.textCharacters) : '',
    reason ? `(Reason: ${excerpt(reason, defaults.reasonCharacters)})` : '',
  ]
  // An entry must not be able to end the section and pose as another.
  const line = parts.filter(Boolean).join(' ')
  return `- ${line.replace(/<(?=[/|]|(decided|note|facts|recalled|passage)\b)/gi, '&lt;')}`
}
