import type { Locality } from '../../../contract/index.ts'
import { hostOf, nearPlaceOf } from '../../../models/index.ts'

export interface LocalDefinition {
  type: 'stdio'
  command: string
  args: string[]
  cwd?: string
  env: Record<string, string>
}

export interface RemoteDefinition {
  type: 'http' | 'sse' | 'auto'
  url: string
  headers: Record<string, string>
}

/** How to reach a server, in the shape of an `mcpServers` entry. */
export type Definition = LocalDefinition | RemoteDefinition

/** What each `${NAME}` in a stored definition stands for. */
export type Secrets = Record<string, string>

export function targetOf(definition: Definition): string {
  if (definition.type !== 'stdio') return definition.url

  const words = [definition.command, ...definition.args]
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))).join(' ')
}

export function localityOf(definition: Definition): Locality | null {
  if (definition.type === 'stdio') return null

  const host = hostOf(new URL(definition.url))
  return nearPlaceOf(host) ?? { place: 'internet', name: host }
}

/** Who is handed the secrets. */
export function recipientOf(definition: Definition): string {
  return definition.type === 'stdio' ? 'a local program' : new URL(definition.url).origin
}

export function mapValues<Value, Mapped>(
  record: Record<string, Value>,
  change: (value: Value, name: string) => Mapped,
): Record<string, Mapped> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]))
}

export function mapTexts(definition: Definition, change: (text: string) => string): Definition {
  if (definition.type !== 'stdio') {
    const { type, url, headers } = definition
    return { type, url: change(url), headers: mapValues(headers, change) }
  }

  const { type, command, args, cwd, env } = definition
  return {
    type,
    command: change(command),
    args: args.map(change),
    cwd: cwd && change(cwd),
    env: mapValues(env, change),
  }
}
