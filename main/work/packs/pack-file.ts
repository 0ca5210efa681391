import { z } from 'zod'
import { messageOf } from '../../base/failures.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError, packLimits } from '../../contract/index.ts'
import { damaged, heading, saltedPart, type Sealed } from './seal.ts'

const format = 'croft-pack'
const version = 1
const mostParts = 20_000

const anyVersion = z.object({ format: z.literal(format), version: z.int() })
/** Every part must be there: one that is missing could be the rule that matters. */
const packFile = z.strictObject({
  ...anyVersion.shape,
  heading,
  parts: z.array(saltedPart).max(mostParts),
  signature: z.string().max(2000),
})

export function toFile({ heading, parts, signature }: Sealed): string {
  return `${JSON.stringify({ format, version, heading, parts, signature }, null, 2)}\n`
}

/** Reads a file's shape. It has yet to be verified. */
export function fromFile(text: string): Sealed {
  if (Buffer.byteLength(text) > packLimits.fileBytes) {
    const most = packLimits.fileBytes / 2 ** 20
    throw new CroftError('too_large', `A pack file may be at most ${most} MB.`)
  }

  const value = parsed(text.trim())
  const stated = anyVersion.safeParse(value).data
  if (!stated) throw notAPack(`it does not have the format "${format}"`)
  if (stated.version > version) {
    throw new CroftError('invalid_input', 'That pack was saved by a newer Croft.', {
      remedy: 'Update Croft to read it.',
    })
  }

  const { data, error } = packFile.safeParse(value)
  if (data) return { heading: data.heading, parts: data.parts, signature: data.signature }
  const [issue] = error.issues
  throw damaged(excerpt(`${issue?.path.join('.') || 'the file'}: ${issue?.message}`, 160), error)
}

function parsed(text: string): unknown {
  if (text === '') throw notAPack('it is empty')
  try {
    return JSON.parse(text)
  } catch (cause) {
    throw notAPack(`it is not JSON (${excerpt(messageOf(cause), 100)})`, cause)
  }
}

function notAPack(why: string, cause?: unknown): CroftError {
  return new CroftError('invalid_input', `That is not a pack file: ${why}.`, {
    remedy: 'Choose a file that Croft saved. A copy as Markdown is not signed.',
    cause,
  })
}
