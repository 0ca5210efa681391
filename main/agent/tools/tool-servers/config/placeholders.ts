import { homedir } from 'node:os'
import { sep } from 'node:path'
import { type Definition, mapTexts, mapValues, type Secrets } from '../definition.ts'

/** `${NAME}`, `${NAME:-default}`, and VS Code's `${env:NAME}` and `${input:name}`. */
const placeholder = /\$\{(?:env:|input:)?([\w./-]+)(?::-([^}]*))?\}/g

/** Gemini writes a variable without braces. Anywhere else, a dollar is part of a password. */
const bareVariable = /^(\w+ )?\$([A-Z_][A-Z\d_]*)$/

export const workspaceMark = '${workspaceFolder}'

/** Values that are no secret. The workspace is filled in when a server starts. */
function plainValueOf(name: string): string | undefined {
  if (['workspaceFolder', 'workspaceRoot', 'CLAUDE_PROJECT_DIR'].includes(name))
    return workspaceMark
  if (name === 'HOME' || name === 'userHome') return homedir()
  if (name === 'PATH') return process.env.PATH
  return name === '/' || name === 'pathSeparator' ? sep : undefined
}

export interface Filled {
  definition: Definition
  /** The values that were put in. */
  used: Secrets
  /** The names that a person may give a value for, and whether one is still missing. */
  asked: Map<string, { required: boolean }>
}

/** A placeholder without a value stays as it is. What was put in is not read again. */
export function fillPlaceholders(written: Definition, values: Map<string, string>): Filled {
  const used = new Map<string, string>()
  const asked: Filled['asked'] = new Map()

  const fill = (text: string, own: Map<string, string>) =>
    text.replace(placeholder, (whole, name: string, fallback: string | undefined) => {
      const settled = own.get(name) ?? (values.has(name) ? undefined : plainValueOf(name))
      if (settled !== undefined) return settled

      const given = values.get(name)
      if (given !== undefined) used.set(name, given)
      const isMissing = given === undefined && fallback === undefined
      asked.set(name, { required: isMissing || asked.get(name)?.required === true })
      return given ?? fallback ?? whole
    })
  const fillValues = (record: Record<string, string>) =>
    mapValues(record, (value) => fill(value.replace(bareVariable, '$1$${$2}'), new Map()))

  function filled(): Definition {
    if (written.type !== 'stdio') {
      return { ...written, url: fill(written.url, new Map()), headers: fillValues(written.headers) }
    }

    // Bridges such as mcp-remote name a variable of their own entry in an argument.
    const env = fillValues(written.env)
    const own = new Map(Object.entries(env))
    const line = mapTexts({ ...written, env: {} }, (text) => fill(text, own))
    return { ...line, env } as Definition
  }

  return { definition: filled(), used: Object.fromEntries(used), asked }
}
