import { decodeText } from '../../../base/text.ts'
import { parseNote } from '../frontmatter.ts'
import { repositoryAt } from '../git/repository.ts'

/** The distinct lines of a note's body, through all its revisions, the newest first. */
export async function linesOfRevisions(request: {
  folder: string
  revisions: string[]
}): Promise<string[]> {
  const { objects } = repositoryAt(request.folder)
  const lines = new Set<string>()
  for (const revision of request.revisions) {
    const { body } = parseNote(decodeText(await objects.read(revision, 'blob')).text)
    for (const line of body.split(/\r?\n/)) if (line.trim() !== '') lines.add(line)
  }
  return [...lines]
}
