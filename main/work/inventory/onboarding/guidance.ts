import { excerpt } from '../../../base/text.ts'
import type { EntryKind } from '../../../contract/index.ts'
import type { Survey } from '../facts.ts'
import { folderOf, nameOf } from '../paths.ts'
import { isUnreadable, readStart, textOf } from '../reading/files.ts'
import { guidanceKindOf } from '../reading/kinds.ts'
import { withoutSecrets } from '../reading/secrets.ts'
import { piecesOf, type Section, sectionsOf } from './sections.ts'

/** Something that a project's document says, in the form of an entry. */
export interface Statement {
  kind: EntryKind
  text: string
  reason?: string
  path: string
  line: number
}

export interface Guidance {
  statements: Statement[]
  skipped: { path: string; why: string }[]
}

const most = { documents: 500, bytes: 128 * 1024 }
/** As much of an entry as a prompt shows. */
const shown = { text: 600, reason: 300 }

/** Instructions come before decision records, and the project's own before those of its folders. */
export function guidanceIn({ folder, files }: Survey): Guidance {
  const rankOf = (path: string) =>
    guidanceKindOf(path) === 'decision' ? 2 : Number(path.includes('/'))
  const documents = files
    .filter(({ path, omitted }) => guidanceKindOf(path) && (!omitted || omitted === 'link'))
    .sort((one, other) => rankOf(one.path) - rankOf(other.path))

  const outcomes = documents.map(({ path, bytes, omitted }, index): Statement[] | string => {
    if (omitted) return 'It is a link, and links are not followed.'
    if (index >= most.documents) return `Only ${most.documents} documents are read.`
    if (bytes > most.bytes) return `It is over ${most.bytes / 1024} KB.`
    try {
      const text = textOf(readStart(folder, path, bytes))
      return text === undefined ? 'It is not text.' : statementsIn(path, text)
    } catch (error) {
      if (isUnreadable(error)) return 'It could not be read.'
      throw error
    }
  })

  return {
    statements: outcomes.flatMap((each) => (typeof each === 'string' ? [] : each)),
    skipped: documents.flatMap(({ path }, index) => {
      const why = outcomes[index]
      return typeof why === 'string' ? { path, why } : []
    }),
  }
}

/** Or why there are none. */
function statementsIn(path: string, written: string): Statement[] | string {
  // A person cannot vouch for characters that they cannot see.
  const text = withoutSecrets(written.replace(/[^\P{Cc}\n\t]|(?![\u200c\u200d])\p{Cf}/gu, ''))
  const sections = sectionsOf(text)
  const isRecord = guidanceKindOf(path) === 'decision'
  if (isRecord && nameOf(path).toLowerCase() !== 'decisions.md')
    return recordIn(path, text, sections)

  const scope = isRecord ? '' : folderOf(path).replace(/(^|\/)\.claude$/, '')
  const statements = sections.flatMap((section) => {
    const lead = [scope && `In ${scope}/`, excerpt(section.heading, 100)].filter(Boolean).join(', ')
    const start = lead && `${lead}:\n`
    return piecesOf(section, Math.max(200, shown.text - start.length)).map((piece) => ({
      kind: isRecord ? ('decision' as const) : ('fact' as const),
      text: start + piece.text,
      path,
      line: piece.line,
    }))
  })
  return statements.length > 0 ? statements : 'It says nothing of its own.'
}

function recordIn(path: string, text: string, sections: Section[]): Statement[] | string {
  const bodyOf = (section?: Section) => section?.blocks.map((block) => block.text).join(' ') ?? ''
  const under = (heading: RegExp) => bodyOf(sections.find((each) => heading.test(each.heading)))
  const stated = under(/^status$/i) || /^[ *_-]{0,6}status[*_]{0,2}:(.*)/im.exec(text)?.[1]
  const status = /[a-z]+/.exec(stated?.toLowerCase() ?? '')?.[0] ?? 'accepted'
  if (/^(superseded|superceded|deprecated|obsolete|withdrawn|proposed|draft)$/.test(status))
    return `Its status is ${status}.`

  const titled = sections.find(({ heading }) => heading !== '')
  const title = (titled?.heading ?? '').replace(/^(adr)?[ -]?\d+[.:]? (- )?/i, '')
  const context = under(/^(context|rationale|reasons?|why)\b/i)
  const isRejected = status === 'rejected' || status === 'declined'
  const rest = sections.filter(({ heading }) => !/^(status|context)\b/i.test(heading)).map(bodyOf)
  const decided = under(/^decision( outcome)?$/i) || rest.join(' ').trim()
  const said = isRejected ? title : [title, decided].filter(Boolean).join(': ')
  if (said === '') return 'It says nothing of its own.'

  return [
    {
      kind: isRejected ? 'rejection' : 'decision',
      text: excerpt(said, shown.text),
      reason: excerpt(isRejected ? decided || context : context, shown.reason) || undefined,
      path,
      line: titled?.line ?? 1,
    },
  ]
}
