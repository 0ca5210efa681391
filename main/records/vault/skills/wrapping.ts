import { isUtf8 } from 'node:buffer'
import { extname } from 'node:path'
import { decodeText } from '../../../base/text.ts'
import { codeFenceFor, CroftError } from '../../../contract/index.ts'
import { parseNote, type ParsedNote, withFields } from '../frontmatter.ts'
import { isMarkdown } from '../note-ids.ts'

// A vault holds nothing but notes. So any other file of a skill is kept as the one code block of
// the note <its name>.md, and has history, sync, backups and erasure like every note.

export function wrappingOf({ fields }: ParsedNote): 'text' | 'base64' | undefined {
  return fields.skill_file === 'text' || fields.skill_file === 'base64'
    ? fields.skill_file
    : undefined
}

function isText(content: Buffer): boolean {
  return isUtf8(content) && !content.includes(0)
}

/** The note that keeps a file, with its path from the skill's folder. */
export function wrap(file: string, content: Buffer): { inner: string; bytes: Buffer } {
  if (isMarkdown(file)) return { inner: file, bytes: content }

  const kind = isText(content) ? 'text' : 'base64'
  const text =
    kind === 'text' ? content.toString() : content.toString('base64').replace(/.{1,120}/g, '$&\n')
  const isOpenEnded = text !== '' && !text.endsWith('\n')
  const head = withFields('', {
    description: `The file ${file} of a skill`,
    skill_file: kind,
    ...(isOpenEnded && { final_newline: false }),
  })
  const fence = codeFenceFor(text)
  const language = kind === 'text' ? extname(file).replace(/\W/g, '') : ''
  const block = `${fence}${language}\n${text}${isOpenEnded ? '\n' : ''}${fence}\n`
  return { inner: `${file}.md`, bytes: Buffer.from(head + block) }
}

export function unwrap(id: string, bytes: Buffer): Buffer {
  const note = parseNote(decodeText(bytes).text)
  const kind = wrappingOf(note)
  if (!kind) return bytes

  const body = note.body.trim()
  const [opening, fence = ''] = /^(`{3,})[^`\n]*\n/.exec(body) ?? []
  const text = body.slice(opening?.length, -fence.length)
  const isWhole = opening !== undefined && body.endsWith(`\n${fence}`)
  if (!isWhole || (kind === 'base64' && /[^\s\w+/=]/.test(text))) {
    throw new CroftError(
      'invalid_input',
      `${id} should hold its file as one code block, and does not.`,
      {
        remedy: 'Mend the note, or restore it from its history.',
      },
    )
  }

  if (kind === 'base64') return Buffer.from(text, 'base64')
  return Buffer.from(note.fields.final_newline === false ? text.slice(0, -1) : text)
}
