import { z } from 'zod'
import { plural } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import type { Tool } from '../../../guards/pipeline/index.ts'
import { fileText, toolArguments } from '../arguments.ts'
import { type FileChange, type FileChanges, reviseText } from './file-changes.ts'
import { fileLimits } from './limits.ts'
import { noSuchFile } from './open-file.ts'
import { type Replacement, replaceText } from './replace-text.ts'

const replacement = {
  old_string: fileText,
  new_string: fileText,
  replace_all: z.boolean().optional(),
}

const editInput = toolArguments({ file_path: z.string(), ...replacement }, { path: 'file_path' })

const multiEditInput = toolArguments(
  {
    file_path: z.string(),
    edits: z.array(toolArguments(replacement)).min(1).max(fileLimits.editsPerCall),
  },
  { path: 'file_path' },
)

export function createEdit(changes: FileChanges): Tool<z.infer<typeof editInput>> {
  return {
    name: 'Edit',
    description:
      "I replace exact text in a file. old_string, without Read's line numbers, must occur once unless replace_all is set.",
    offeredWith: ['Edit'],
    input: editInput,
    plan: ({ file_path: path, ...edit }, actor) =>
      changes.plan({ toggle: 'Edit', verb: 'Edit', path, ...editing([edit]) }, actor),
  }
}

export function createMultiEdit(changes: FileChanges): Tool<z.infer<typeof multiEditInput>> {
  return {
    name: 'MultiEdit',
    description: 'I make several exact replacements in one file, in order: all of them or none.',
    offeredWith: ['MultiEdit'],
    input: multiEditInput,
    plan: ({ file_path: path, edits }, actor) =>
      changes.plan({ toggle: 'MultiEdit', verb: 'Edit', path, ...editing(edits) }, actor),
  }
}

function editing(edits: Replacement[]): Pick<FileChange, 'words' | 'revise'> {
  return { words: edits.map((edit) => edit.new_string).join('\n'), revise: applying(edits) }
}

function applying(edits: Replacement[]): FileChange['revise'] {
  return (old, name) => {
    // Models have learnt that an empty old_string starts a new file.
    if (!old && edits[0]?.old_string !== '') throw noSuchFile(name)

    let replaced = 0
    const bytes = reviseText(old ?? Buffer.alloc(0), name, (original) =>
      edits.reduce((text, edit, index) => {
        try {
          const result = replaceText(text, edit, name)
          replaced += result.count
          return result.text
        } catch (error) {
          throw edits.length > 1 && error instanceof CroftError ? inEdit(index, error) : error
        }
      }, original),
    )
    const report = old ? `Made ${plural(replaced, 'replacement')} in ${name}.` : `Created ${name}.`
    return { bytes, report }
  }
}

function inEdit(index: number, { code, message, remedy }: CroftError): CroftError {
  return new CroftError(code, `Edit ${index + 1} failed, so none was made: ${message}`, { remedy })
}
