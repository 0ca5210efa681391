import { excerpt, plural } from '../../../base/text.ts'
import {
  changeLimits,
  CroftError,
  type EntryKind,
  entryLimits,
  type MemoryProposal,
} from '../../../contract/index.ts'
import { itemsUnder, type Line, readMarkdown } from '../markdown-lines.ts'
import { closingWords, packetMark } from '../packet-text.ts'
import type { StoredPacket } from '../shelf.ts'

/** A report is only ever read. Nothing that it says is done. */
export interface Report {
  lines: Line[]
  diff: string | undefined
  /** Whether it names the packet that it answers. */
  isMarked: boolean
}

const marks = new RegExp(`${packetMark}[:*\`\\s]{1,8}([\\da-f]{24})`, 'gi')

/** `packets` are the change's, the one that is being answered last. */
export function requireAnswerTo(text: string, packets: StoredPacket[]): void {
  if (text.trim() === '') {
    throw new CroftError('invalid_input', 'The report is empty.', {
      remedy: "Paste the assistant's whole answer.",
    })
  }
  if (text.length > changeLimits.reportCharacters) {
    const most = plural(changeLimits.reportCharacters, 'character')
    throw new CroftError('too_large', `A report holds at most ${most}.`, {
      remedy: 'Leave out logs, and apply a large diff to your checkout yourself.',
    })
  }
  if (text.includes('\0')) throw new CroftError('invalid_input', 'The report is not text.')

  const named = idsIn(text)
  if (named.length > 0 && !named.includes(packets.at(-1)?.id ?? '')) {
    const earlier = packets.find(({ id }) => named.includes(id))
    const other = earlier ? `packet ${earlier.number}` : "another change's packet"
    throw new CroftError('wrong_packet', `That answers ${other}, not packet ${packets.length}.`, {
      remedy: 'Hand over the latest packet, and paste the answer to that.',
    })
  }
  if (named.length > 0 && text.includes(`in this form. ${closingWords}`)) {
    throw new CroftError('wrong_packet', 'That is the packet itself.', {
      remedy: "Paste only the assistant's answer.",
    })
  }
}

function idsIn(text: string): string[] {
  return [...text.matchAll(marks)].map(([, id = '']) => id.toLowerCase())
}

const diffStart = /^(?:diff --git |--- \S.{0,4096}\r?\n\+\+\+ )/m

export function readReport(text: string): Report {
  const { lines, blocks } = readMarkdown(text)
  const diffs = blocks.filter((block) => diffStart.test(block.text))
  // Asked for a form that it was shown in a block, an assistant often answers in one.
  const inBlock = blocks.filter((block) => !diffs.includes(block) && idsIn(block.text).length > 0)
  const bare = diffs.length > 0 ? -1 : text.search(diffStart)

  const prose = bare < 0 ? lines : readMarkdown(text.slice(0, bare)).lines
  const diff = bare < 0 ? diffs.map((block) => block.text).join('') : `${text.slice(bare)}\n`
  return {
    lines: [...prose, ...inBlock.flatMap((block) => readMarkdown(block.text).lines)],
    diff: diff || undefined,
    isMarked: idsIn(text).length > 0,
  }
}

const kinds: Record<string, EntryKind> = {
  fact: 'fact',
  decision: 'decision',
  rejected: 'rejection',
  'rejected idea': 'rejection',
  rule: 'invariant',
}

export function proposalsIn({ lines }: Report): MemoryProposal[] {
  const proposals = new Map<string, MemoryProposal>()
  for (const item of itemsUnder(lines, /^memory proposals\b/)) {
    const [, label = '', words = ''] = /^\**([a-z ]{4,13})\**:\** *(.+)$/i.exec(item) ?? []
    const kind = Object.hasOwn(kinds, label.toLowerCase()) ? kinds[label.toLowerCase()] : undefined
    const text = excerpt(words, entryLimits.textCharacters)
    if (kind && /[\p{L}\p{N}]/u.test(text)) proposals.set(text, { kind, text, state: 'open' })
  }
  return [...proposals.values()].slice(0, changeLimits.proposals)
}
