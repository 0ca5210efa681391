import { z } from 'zod'
import { parseJsonAs } from '../../../base/json.ts'
import type { Json } from '../../../contract/index.ts'

/** What JSON.parse gives needs no second look, which would be slow at 8 MB. */
export const parsedJson = z.custom<Json>((value) => value !== undefined)

export function jsonOf(text: string): Json | undefined {
  return parseJsonAs(parsedJson, text)
}

/** Models wrap JSON in a code fence, or say a few words around it. */
export function jsonInReply(reply: string): Json | undefined {
  const between = (open: string, close: string) =>
    reply.slice(Math.max(0, reply.indexOf(open)), reply.lastIndexOf(close) + 1)
  const fenced = reply.split('```').filter((_, at) => at % 2 === 1)
  const candidates = [reply, ...fenced.map((block) => block.replace(/^json\w*/i, ''))]

  return [...candidates, between('{', '}'), between('[', ']')]
    .map(jsonOf)
    .find((value) => value !== undefined)
}
