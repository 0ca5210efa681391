import { z } from 'zod'
import { excerpt } from '../../../../base/text.ts'
import type { Skip } from '../../../../contract/index.ts'
import { isTooDeep, serverLimits } from '../limits.ts'
import type { ListedTool, Listing } from '../records.ts'
import type { Censor } from '../secrets.ts'
import { Outage } from './link.ts'

/** Each tool is read by itself, so that one bad tool does not cost a server its others. */
export const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() })

const properties = z.record(z.string(), z.union([z.looseObject({}), z.boolean()]))
const branches = z.array(z.looseObject({ properties: properties.optional() })).optional()

const schema = z.looseObject({
  type: z.literal('object').optional(),
  properties: properties.nullish(),
  required: z.array(z.string()).nullish(),
  anyOf: branches,
  oneOf: branches,
  allOf: branches,
})

/** Annotations are not read: a server's word that a tool is harmless changes nothing. */
const offered = z.object({
  name: z.string().min(1).max(serverLimits.toolNameCharacters),
  description: z.string().nullish(),
  inputSchema: schema.nullish(),
})

export async function readListing(
  pageAt: (cursor: string | undefined) => Promise<z.infer<typeof toolPage>>,
  censor: Censor,
): Promise<Listing> {
  const listed: unknown[] = []
  const most = serverLimits.toolsPerServer
  let cursor: string | undefined

  for (let pages = 0; pages < serverLimits.listingPages; pages++) {
    const { tools, nextCursor } = await pageAt(cursor)
    listed.push(...tools.slice(0, most + 1))
    if (!nextCursor || listed.length > most) return listingOf(listed, censor)
    if (nextCursor === cursor) break
    cursor = nextCursor
  }
  throw new Outage('never finishes its list of tools')
}

function listingOf(listed: unknown[], censor: Censor): Listing {
  const most = serverLimits.toolsPerServer
  const tools = new Map<string, ListedTool>()
  const leftOut: Skip[] = []

  for (const [at, given] of listed.slice(0, most).entries()) {
    const tool = toolOf(given, censor)
    if (typeof tool !== 'string' && !tools.has(tool.name)) {
      tools.set(tool.name, tool)
      continue
    }

    const name = offered.pick({ name: true }).safeParse(given).data?.name ?? `Tool ${at + 1}`
    const why = typeof tool === 'string' ? tool : 'An earlier tool has that name.'
    leftOut.push({ what: censor.complaint(name), why })
  }

  if (listed.length > most)
    leftOut.push({ what: 'The rest', why: `Croft takes the first ${most} tools.` })
  return { tools: [...tools.values()], leftOut }
}

/** The tool, or why it cannot be offered. */
function toolOf(given: unknown, censor: Censor): ListedTool | string {
  if (isTooDeep(given)) return `Its schema is nested more than ${serverLimits.depth} deep.`

  const { data } = offered.safeParse(given)
  if (!data) return 'Its name or the schema of its arguments is not valid.'

  const parameters = JSON.stringify(
    parametersOf(data.inputSchema ?? {}),
    (_name, value: unknown) => (typeof value === 'string' ? censor.text(value) : value),
  )
  if (parameters.length > serverLimits.schemaCharacters) {
    return `Its schema is over ${serverLimits.schemaCharacters.toLocaleString('en')} characters.`
  }

  const description = censor.text(data.description ?? '').trim()
  const most = serverLimits.descriptionCharacters
  return {
    name: data.name,
    description: description.length > most ? excerpt(description, most) : description,
    parameters: JSON.parse(parameters) as ListedTool['parameters'],
  }
}

/**
 * Providers refuse a whole request if one schema is not a plain object at its top. The server
 * still checks the arguments against its own.
 */
function parametersOf(given: z.infer<typeof schema>): ListedTool['parameters'] {
  const { $schema: _dialect, anyOf = [], oneOf = [], allOf = [], required, ...rest } = given
  const all = [...anyOf, ...oneOf, ...allOf, given].flatMap((part) =>
    Object.entries(part.properties ?? {}),
  )
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(all),
    ...(required && { required }),
  }
}
