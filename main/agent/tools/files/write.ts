import { z } from 'zod'
import { plural, withLineEnds } from '../../../base/text.ts'
import type { Tool } from '../../../guards/pipeline/index.ts'
import { fileText, toolArguments } from '../arguments.ts'
import { type FileChanges, type Revised, reviseText } from './file-changes.ts'
import { anyLineEnd } from './file-contents.ts'

const input = toolArguments(
  {
    file_path: z.string(),
    content: fileText,
    append: z.boolean().optional().describe('Add to the end instead of replacing'),
  },
  { path: 'file_path' },
)

export function createWrite(changes: FileChanges): Tool<z.infer<typeof input>> {
  return {
    name: 'Write',
    description: 'I create or replace a text file, with any folders it needs. Not for my notes.',
    offeredWith: ['Write'],
    input,
    plan: ({ file_path: path, content, append }, actor) =>
      changes.plan(
        {
          toggle: 'Write',
          verb: append ? 'Add to' : 'Write',
          path,
          words: content,
          revise: (old, name) =>
            append && old ? appended(content, name, old) : whole(content, name, old),
        },
        actor,
      ),
  }
}

function whole(content: string, name: string, old: Buffer | undefined): Revised {
  const bytes = Buffer.from(content)
  const report = `${old ? 'Replaced' : 'Created'} ${name} (${plural(bytes.length, 'byte')}).`
  return { bytes, report }
}

function appended(content: string, name: string, old: Buffer): Revised {
  const bytes = reviseText(old, name, (text) => {
    const lineEnd = anyLineEnd.exec(text)?.[0]
    return text + (lineEnd === undefined ? content : withLineEnds(content, lineEnd))
  })
  return { bytes, report: `Added ${plural(bytes.length - old.length, 'byte')} to ${name}.` }
}
