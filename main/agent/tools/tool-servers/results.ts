import { z } from 'zod'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type ImageBlock, limits } from '../../../contract/index.ts'
import type { ActionOutput } from '../../../guards/pipeline/index.ts'
import { imageTypeOf } from '../files/file-contents.ts'
import { isTooDeep, serverLimits } from './limits.ts'
import type { Censor } from './secrets.ts'

/** The call has already run, so a part that cannot be read is named and the rest is kept. */
export const toolResult = z.object({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
})
export type ToolResult = z.infer<typeof toolResult>

const words = z.string().nullish()
const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), data: z.string() }),
  z.object({ type: z.literal('audio') }),
  z.object({ type: z.literal('resource_link'), uri: z.string(), name: words, description: words }),
  z.object({
    type: z.literal('resource'),
    resource: z.object({ uri: z.string(), mimeType: words, text: words, blob: words }),
  }),
])

const mostParts = 1000
const errorCharacters = 4000

/** `source` names the tool. A result that is marked as an error is thrown as `tool_failed`. */
export function outputOf(result: ToolResult, source: string, censor: Censor): ActionOutput {
  const images: ImageBlock[] = []
  const content = result.content ?? []
  const parts = content.slice(0, mostParts).map((given) => part.safeParse(given).data)
  const texts = parts.map((each) => textOf(each, images))
  if (content.length > mostParts) texts.push(`[Only the first ${mostParts} parts are shown.]`)

  const structured = structuredTextOf(result.structuredContent, texts)
  const text = censor.text([...texts, ...structured].join('\n')).toWellFormed()
  if (result.isError) {
    const said = excerpt(text, errorCharacters) || 'it gave no reason.'
    throw new CroftError('tool_failed', `The tool ${source} failed: ${said}`)
  }
  return { text: capped(text) || 'The tool gave no output.', ...(images.length > 0 && { images }) }
}

function textOf(given: z.infer<typeof part> | undefined, images: ImageBlock[]): string {
  switch (given?.type) {
    case 'text':
      return given.text
    case 'image':
      return (
        takeImage(given.data, images) ??
        '[An image was left out: it is not PNG, JPEG, GIF or WebP.]'
      )
    case 'audio':
      return '[A sound was left out.]'
    case 'resource_link':
      return `[Link: ${[given.name, given.uri, given.description].filter(Boolean).join(', ')}]`
    case 'resource': {
      const { uri, mimeType, text, blob } = given.resource
      const body =
        text ?? takeImage(blob ?? '', images) ?? `[Its ${mimeType ?? 'binary'} data was left out.]`
      return `[Resource: ${uri}]\n${body}`
    }
    case undefined:
      return '[A part that Croft cannot read was left out.]'
  }
}

/** Its bytes tell its type: a provider refuses a whole conversation over one mislabelled image. */
function takeImage(data: string, images: ImageBlock[]): string | undefined {
  const bytes = Buffer.from(data.replace(/^data:[^,]*,/, ''), 'base64')
  const mediaType = imageTypeOf(bytes)
  if (!mediaType) return undefined

  if (bytes.length > limits.imageBytes || images.length === limits.imagesPerMessage) {
    return `[An image was left out: a result holds ${limits.imagesPerMessage}, of up to ${limits.imageBytes / 2 ** 20} MB each.]`
  }
  images.push({ type: 'image', mediaType, data: bytes.toString('base64') })
  return `[Image ${images.length}]`
}

/** Most servers say the same in text, whole or as the one field of an object. That is not repeated. */
function structuredTextOf(structured: unknown, texts: string[]): string[] {
  if (structured === undefined || structured === null) return []
  if (isTooDeep(structured)) return ['[Structured content was left out: it is nested too deeply.]']

  const json = JSON.stringify(structured)
  const bare = (text: string) => text.replace(/\s/g, '')
  const [only, ...others] = Object.values(structured) as unknown[]
  const spellings = [json, ...(typeof only === 'string' && others.length === 0 ? [only] : [])].map(
    bare,
  )
  return texts.some((text) => spellings.includes(bare(text))) ? [] : [json]
}

function capped(text: string): string {
  const most = serverLimits.resultCharacters
  if (text.length <= most) return text

  const rest = (text.length - most).toLocaleString('en')
  return `${text.slice(0, most).toWellFormed()}\n[${rest} more characters were cut. Ask for less.]`
}
