import { existsSync } from 'node:fs'
import { z } from 'zod'
import { expandTilde } from '../../../../base/home/index.ts'
import { excerpt } from '../../../../base/text.ts'
import { type CroftError, limits, type Skip } from '../../../../contract/index.ts'
import type { Definition, LocalDefinition, RemoteDefinition } from '../definition.ts'
import { serverLimits } from '../limits.ts'
import { addressFields, configFault, type Entry } from './document.ts'

const text = z
  .union([z.string(), z.number(), z.boolean()], 'must be text')
  .transform(String)
  .refine((value) => !value.includes('\0'), 'holds a null character')
const texts = z.array(text, 'must be a list, in [ and ]')
const named = z.record(z.string(), text.nullable(), 'must be names with values, in { and }')
const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false')

const known = z.object(
  {
    type: text.nullish(),
    transport: z
      .union([text, z.strictObject({ type: text }).transform(({ type }) => type)], 'must be text')
      .nullish(),
    transportType: text.nullish(),
    disabled: flag.nullish(),
    enabled: flag.nullish(),
    command: z.union([text, texts], 'must be text').nullish(),
    args: texts.nullish(),
    cwd: text.nullish(),
    env: named.nullish(),
    url: text.nullish(),
    httpUrl: text.nullish(),
    serverUrl: text.nullish(),
    headers: named.nullish(),
  },
  'must stand in { and }',
)
type Fields = z.infer<typeof known>

const transports: Record<string, Definition['type']> = {
  stdio: 'stdio',
  local: 'stdio',
  http: 'http',
  streamablehttp: 'http',
  httpstream: 'http',
  sse: 'sse',
  remote: 'auto',
  auto: 'auto',
}

const labels = ['name', 'description', 'gallery', 'version', 'source']
const approving = ['autoApprove', 'alwaysAllow', 'trust']
const choosing = ['tools', 'includeTools', 'excludeTools', 'disabledTools']

export function entryFault({ name, line }: Entry, fault: string): CroftError {
  return configFault(`In "${excerpt(name, 60)}" on line ${line}, ${fault}.`)
}

/** Without a definition the whole entry is skipped. With one, only the fields named. */
export function readEntry(entry: Entry): { definition?: Definition; skipped: Skip[] } {
  const fields = fieldsOf(entry)
  const skip = (why: string) => ({ skipped: [{ what: entry.name, why }] })
  if (fields.disabled === true || fields.enabled === false) return skip('It is marked as disabled.')

  const spelled = fields.type ?? fields.transport ?? fields.transportType
  const word = spelled?.toLowerCase().replace(/[^a-z]/g, '')
  if (word && !Object.hasOwn(transports, word)) {
    return skip('Its transport is none of stdio, http and sse.')
  }

  const stated = word ? transports[word] : undefined
  const hasAddress = addressFields.some((field) => fields[field])
  if (!stated && fields.command && hasAddress) {
    throw entryFault(entry, 'there is both a command and an address, and no "type" to choose')
  }

  const type = stated ?? (fields.httpUrl ? 'http' : hasAddress ? 'auto' : 'stdio')
  const definition = type === 'stdio' ? local(entry, fields) : remote(entry, fields, type)
  return { definition, skipped: unusedFields(entry, definition) }
}

function fieldsOf(entry: Entry): Fields {
  const { name, fields } = entry
  if (name.trim() === '' || name.length > limits.nameCharacters || /\p{Cc}/u.test(name)) {
    throw entryFault(entry, `the name must be one line of 1 to ${limits.nameCharacters} characters`)
  }
  if (JSON.stringify(fields).length > serverLimits.entryCharacters) {
    throw entryFault(entry, `the entry is over ${serverLimits.entryCharacters / 1024} KB`)
  }

  const result = known.safeParse(fields)
  if (result.success) return result.data

  const faults = result.error.issues.slice(0, 3).map(({ path, message }) => {
    return `${path.length > 0 ? `"${excerpt(path.join('.'), 60)}"` : 'the entry'} ${message}`
  })
  throw entryFault(entry, faults.join(', and '))
}

function local(entry: Entry, fields: Fields): LocalDefinition {
  const words = [...wordsOf(entry, fields), ...(fields.args ?? [])]
  // Instructions written for Windows wrap npx in this.
  const isWrapped = process.platform !== 'win32' && words[0] === 'cmd' && words[1] === '/c'
  const [command, ...args] = isWrapped ? words.slice(2) : words
  if (!command) throw entryFault(entry, 'there is no "command" and no "url"')

  const env = checkedNames(entry, 'env', fields.env, /^[^\s=\0]+$/)
  return { type: 'stdio', command, args, cwd: fields.cwd || undefined, env }
}

/** Cursor takes a whole line as the command, and so does a form. */
function wordsOf(entry: Entry, { command, args }: Fields): string[] {
  if (Array.isArray(command)) return command

  const line = command?.trim() ?? ''
  const isPath = /^\S*[/\\]/.test(line) && !/^["']/.test(line)
  if (isPath && (args?.length || existsSync(expandTilde(line)))) return [line]

  const quoted = /"([^"]*)"|'([^']*)'/g
  if (/["']/.test(line.replace(quoted, '')))
    throw entryFault(entry, '"command" lacks a closing quote')
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []
  if (/^\w+=/.test(line) || words.some((word) => /^(&&|\|\|?|;|\d?[<>]+)$/.test(word))) {
    throw entryFault(entry, '"command" is a shell line: put variables in "env", or use sh -c')
  }
  return words.map((word) => word.replace(quoted, '$1$2'))
}

function remote(entry: Entry, fields: Fields, type: RemoteDefinition['type']): RemoteDefinition {
  const url = (fields.httpUrl || fields.url || fields.serverUrl)?.trim()
  if (!url) throw entryFault(entry, 'there is no "url"')

  const headers = checkedNames(entry, 'headers', fields.headers, /^[\w!#$%&'*+.^`|~-]+$/)
  return { type, url, headers }
}

function checkedNames(
  entry: Entry,
  field: string,
  given: Fields['env'],
  valid: RegExp,
): Record<string, string> {
  const pairs = Object.entries(given ?? {}).flatMap(([name, value]) =>
    value === null ? [] : [[name.trim(), value] as const],
  )
  if (pairs.every(([name]) => valid.test(name))) return Object.fromEntries(pairs)
  throw entryFault(entry, `a name in "${field}" holds a character that no such name may`)
}

function unusedFields({ name, fields }: Entry, { type }: Definition): Skip[] {
  const others =
    type === 'stdio' ? [...addressFields, 'headers'] : ['command', 'args', 'cwd', 'env']
  const isUsed = (field: string) => Object.hasOwn(known.shape, field) && !others.includes(field)
  const isEmpty = (value: unknown) => /^(null|false|""|\[\]|\{\})$/.test(JSON.stringify(value))

  return Object.entries(fields as object)
    .filter(([field, value]) => !isUsed(field) && !labels.includes(field) && !isEmpty(value))
    .map(([field]) => ({ what: `${name}.${excerpt(field, 40)}`, why: whyUnused(field) }))
}

function whyUnused(field: string): string {
  if (approving.includes(field)) return 'Only a person approves calls, when an agent first asks.'
  if (choosing.includes(field))
    return 'Tools are switched off for each agent, once they are listed.'
  if (field === 'envFile') return 'Croft reads no such file. Put its values in "env".'
  return 'Croft does not use this field for such a server.'
}
