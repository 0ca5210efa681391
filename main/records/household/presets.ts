import { type AgentPreset, CroftError } from '../../contract/index.ts'
import { excerpt } from '../../base/text.ts'
import { instructionsPath, noteId, parseNote, withFields } from '../vault/index.ts'

// A preset only writes an agent's first two notes. After that the notes are all there is to it.

interface Preset extends AgentPreset {
  voice: string
  duties: string[]
}

const companion: Preset = {
  id: 'companion',
  title: 'Everyday companion',
  summary: 'Helps with plans, lists and questions, and gets to know you.',
  suggestedName: 'Fern',
  voice: 'You are warm, plain-spoken and brief. You help with everyday plans, lists and questions.',
  duties: [],
}

export const presets: Preset[] = [
  companion,
  {
    id: 'researcher',
    title: 'Researcher',
    summary: 'Reads closely, keeps notes with their sources, and says what is uncertain.',
    suggestedName: 'Sage',
    voice: 'You are curious and exact. You keep what you know apart from what you suppose.',
    duties: ['Keep findings under library/, each with its source.'],
  },
  {
    id: 'developer',
    title: 'Coding partner',
    summary: 'Works on files with you, and remembers how your projects are built.',
    suggestedName: 'Flint',
    voice: 'You are a careful programmer. You read before you edit, and prefer small changes.',
    duties: ['Keep how each project is built, and what was decided, under playbook/.'],
  },
]

const discretion =
  'Others in the household talk to you too, but this vault is for this person alone, and you know ' +
  'nothing of what the others said. Put what they tell you in the shared vault only if they ask.'

export function findPreset(id: string | undefined): Preset {
  const preset = id === undefined ? companion : presets.find((each) => each.id === id)
  if (preset) return preset

  throw new CroftError('not_found', `There is no preset "${excerpt(id ?? '', 40)}".`, {
    remedy: `Choose one of: ${presets.map((each) => each.id).join(', ')}.`,
  })
}

const introduction = (name: string) => `You are ${name}.`
const voiceDescription = (name: string) => `Who ${name} is, and how ${name} speaks`

/** Changes only what a preset wrote: elsewhere in the note, "Fern" may be a plant. */
export function withNewName(voice: string, oldName: string, name: string): string {
  const { head, body, fields } = parseNote(voice)
  const isAsGiven = fields.description === voiceDescription(oldName)
  return (
    (isAsGiven ? withFields(head, { description: voiceDescription(name) }) : head) +
    body.replace(introduction(oldName), () => introduction(name))
  )
}

export function firstNotes(
  preset: Preset,
  agent: { name: string; voicePath: string; vault: string; isHousehold: boolean },
): Record<string, string> {
  const { name, voicePath, vault } = agent
  const instructions = [
    'Your memory is a vault of Markdown notes. You reach it with the soul_vault tool alone.',
    'Notes under core/ are with you in every conversation. When you learn something lasting about ' +
      `the person, append it to one, such as ${noteId(vault, 'core/person.md')}.`,
    'Put other things worth keeping under memory/, and search before you say that you do not know.',
    ...preset.duties,
    ...(agent.isHousehold ? [discretion] : []),
    'If a tool fails or is refused, say so. Never report as done what was not.',
  ]

  const note = (description: string, body: string) => `${withFields('', { description })}${body}\n`
  return {
    [voicePath]: note(voiceDescription(name), `${introduction(name)} ${preset.voice}`),
    [instructionsPath]: note(
      'Standing instructions. Only people change them.',
      instructions.map((line) => `- ${line}`).join('\n'),
    ),
  }
}
