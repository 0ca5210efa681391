import { addedLines } from '../../../base/text-diff.ts'
import type { Conduct } from '../../../guards/pipeline/index.ts'
import type { WriteMethod } from '../../../records/vault/index.ts'

interface Writing {
  text?: string
  description?: string
}

const descriptionLine = /^description:\s*/

/** What the gate reads of a change to a note. */
export function conductOf(
  method: WriteMethod,
  { text, description }: Writing,
  preview: () => Promise<string>,
): Conduct {
  const words = [description, text].filter(Boolean).join('\n')
  const conduct: Conduct = { kind: 'note', words }
  if (text !== undefined) conduct.mendable = ['text', 'description']
  if (method === 'notes.append' || method === 'notes.delete') return conduct

  // A description that the text does not bring is the argument, or is made from the path.
  const bringsDescription = text === undefined || /^description:/m.test(text)

  async function added(): Promise<string> {
    const lines = addedLines(await preview()).flatMap((line) => {
      if (line === '---') return []
      if (!descriptionLine.test(line)) return line
      return description ?? (bringsDescription ? line.replace(descriptionLine, '') : [])
    })
    return lines.join('\n').trim()
  }
  return { ...conduct, added }
}
