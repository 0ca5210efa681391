import { decodeText, excerpt } from '../../../base/text.ts'
import { CroftError, skillFile } from '../../../contract/index.ts'
import type { ActionOutput } from '../../../guards/pipeline/index.ts'
import {
  type OfferedSkill,
  parseNote,
  type SkillFile,
  type StoredSkill,
} from '../../../records/vault/index.ts'

const mostCharacters = 40_000
const mostFilesNamed = 60

export function reportList(skills: OfferedSkill[], offset: number): ActionOutput {
  const lines = skills.map(({ name, description }) => `- ${name}: ${excerpt(description, 300)}`)
  return { text: partOf(lines.join('\n'), offset) || 'You have no skills.' }
}

export async function reportFile(
  skill: StoredSkill,
  found: SkillFile,
  { offset, canRun }: { offset: number; canRun: boolean },
): Promise<ActionOutput> {
  const { text } = decodeText(await found.read())
  if (text.includes('\0')) {
    throw new CroftError('unsupported', `${found.file} is not text.`, {
      remedy: `A command can use it, as "$SKILL/${found.file}".`,
    })
  }

  const heading = `${found.note.id} at revision ${found.note.revision}`
  if (found.file !== skillFile) return { text: `${heading}\n${partOf(text, offset)}` }

  const { body, fields } = parseNote(text)
  const needs =
    typeof fields.compatibility === 'string' && `[It needs: ${excerpt(fields.compatibility, 500)}]`
  const parts = [heading, partOf(body.trim(), offset), needs, otherFiles(skill, canRun)]
  return { text: parts.filter(Boolean).join('\n\n') }
}

export function namesOf({ files }: StoredSkill): string[] {
  const names = files.map(({ file }) => file).filter((file) => file !== skillFile)
  const more = names.length - mostFilesNamed
  return more > 0 ? [...names.slice(0, mostFilesNamed), `and ${more} more`] : names
}

function otherFiles(skill: StoredSkill, canRun: boolean): string {
  const names = namesOf(skill)
  if (names.length === 0) return ''

  const running = canRun
    ? 'To run or copy one, pass `command`: it starts in your workspace, with these files read-only under $SKILL, so write "$SKILL/path" for each.'
    : 'None can be run, as Bash is switched off.'
  return `[Its other files: ${names.join(', ')}. To read one, call Skill with this name and \`file\`. ${running}]`
}

function partOf(text: string, offset: number): string {
  if (offset > text.length)
    throw new CroftError('invalid_input', `There are only ${text.length} characters.`)

  const end = offset + mostCharacters
  const part = text.slice(offset, end).toWellFormed()
  return end < text.length ? `${part}\n[For the rest, pass offset: ${end}.]` : part
}
