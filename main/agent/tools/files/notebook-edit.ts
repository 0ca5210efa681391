import { z } from 'zod'
import { CroftError } from '../../../contract/index.ts'
import type { Tool } from '../../../guards/pipeline/index.ts'
import { fileText, toolArguments } from '../arguments.ts'
import { type FileChange, type FileChanges, reviseText } from './file-changes.ts'
import { openNotebook } from './notebook.ts'
import { noSuchFile } from './open-file.ts'

const input = toolArguments(
  {
    notebook_path: z.string(),
    cell_id: z.string().optional().describe("The cell's id, or its index from 0"),
    new_source: fileText.optional(),
    cell_type: z.enum(['code', 'markdown', 'raw']).optional(),
    edit_mode: z.enum(['replace', 'insert', 'delete']).optional(),
  },
  { file_path: 'notebook_path', path: 'notebook_path', cell_number: 'cell_id' },
)
type Input = z.infer<typeof input>

export function createNotebookEdit(changes: FileChanges): Tool<Input> {
  return {
    name: 'NotebookEdit',
    description:
      'I replace, insert or delete one cell of a Jupyter notebook. An insert goes after cell_id, or first without one.',
    offeredWith: ['NotebookEdit'],
    input,
    plan: (edit, actor) =>
      changes.plan(
        {
          toggle: 'NotebookEdit',
          verb: 'Edit',
          path: edit.notebook_path,
          words: edit.new_source ?? '',
          revise: applying(edit),
        },
        actor,
      ),
  }
}

function applying(edit: Input): FileChange['revise'] {
  const { edit_mode: mode = 'replace', cell_id: id = '', cell_type: type } = edit
  if (mode !== 'insert' && id === '') throw missing('cell_id', mode)
  if (mode !== 'delete' && edit.new_source === undefined) throw missing('new_source', mode)
  const source = edit.new_source ?? ''

  return (old, name) => {
    if (!old) throw noSuchFile(name)

    let index = 0
    const bytes = reviseText(old, name, (text) => {
      const notebook = openNotebook(text, name)
      if (id !== '') index = notebook.indexOf(id) + (mode === 'insert' ? 1 : 0)

      if (mode === 'insert') return notebook.inserting(index, source, type ?? 'code')
      return mode === 'delete' ? notebook.deleting(index) : notebook.replacing(index, source, type)
    })
    const done = { replace: 'Replaced', insert: 'Inserted', delete: 'Deleted' }[mode]
    return { bytes, report: `${done} the cell at index ${index} of ${name}.` }
  }
}

function missing(argument: string, mode: string): CroftError {
  return new CroftError('invalid_input', `NotebookEdit needs ${argument} to ${mode} a cell.`)
}
