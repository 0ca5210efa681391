import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { parseInput } from '../../../base/failures.ts'
import { isWithin } from '../../../base/home/index.ts'
import { addedLines } from '../../../base/text-diff.ts'
import { excerpt, textsIn } from '../../../base/text.ts'
import { CroftError, type Parsed } from '../../../contract/index.ts'
import { realLocation } from '../../../guards/fences/index.ts'
import type { Actor, Effect, OutsideCall } from '../../../guards/pipeline/index.ts'
import { locate } from '../files/locations.ts'
import { expandBraces, searchArea, walksOf } from '../files/search-scopes.ts'
import { shellWords } from './quoting.ts'

/** What a client's tool call would touch, in the client's own spelling. */
type Touch =
  | { kind: 'read' | 'write'; path: string }
  | { kind: 'search'; path: string; globs: string[] }
  | { kind: 'run'; line: string; path: string }

/** Gives one argument of the call, or fails by its name. */
type Argument = <Value>(key: string, schema: z.ZodType<Value>) => Value
type Reading = (argument: Argument) => Touch[]

/** A client's own tools, by the names that its hook is given. */
export type ToolTable = Record<string, Reading>

interface Setting {
  actor: Actor
  agentHome: string
  walled: boolean
}

const mostPaths = 1000
const text = z.string()
const texts = z.union([text, z.array(text).max(mostPaths)])
const folder = text.nullish().transform((path) => path || '.')

export function reads(key: string): Reading {
  return (argument) => [{ kind: 'read', path: argument(key, text) }]
}

export function writes(key: string): Reading {
  return (argument) => [{ kind: 'write', path: argument(key, text) }]
}

export function searches(folderKey: string, globsKey?: string): Reading {
  return (argument) => {
    const globs = globsKey === undefined ? ['**'] : [argument(globsKey, texts)].flat()
    return [{ kind: 'search', path: argument(folderKey, folder), globs }]
  }
}

export function runs(key: string, folderKey?: string): Reading {
  return (argument) => {
    const command = argument(key, texts)
    const line = typeof command === 'string' ? command : shellWords(command)
    return [{ kind: 'run', line, path: folderKey ? argument(folderKey, folder) : '.' }]
  }
}

export function patches(key: string): Reading {
  const header = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/s
  return (argument) =>
    argument(key, text)
      .split('\n')
      .flatMap((line) => header.exec(line.trim())?.[1]?.trim() ?? [])
      .map((path) => ({ kind: 'write', path }))
}

/** Clients gain tools with every release. Of one that is not known, the usual arguments are read. */
function guess(input: unknown): Touch[] {
  return Object.entries(input ?? {}).flatMap(([key, value]): Touch[] => {
    if (typeof value !== 'string') return []
    if (key === 'command') return [{ kind: 'run', line: value, path: '.' }]
    return /path$/i.test(key) && /^(\/|~|\.\.)/.test(value) ? [{ kind: 'read', path: value }] : []
  })
}

const verbs = { read: 'Read', write: 'Change', search: 'Search', run: 'Run' }

/** Where the clients' tools have the text that they would write. */
const writtenKeys = ['content', 'new_string', 'new_source']

/** What the guards are to judge of a call. Arguments that cannot be read refuse it. */
export async function useOf(
  event: Parsed<'hooks.check'>['event'],
  tools: ToolTable,
  setting: Setting,
): Promise<OutsideCall | undefined> {
  // Croft's own tools pass its pipeline when they are called.
  if (/^mcp(__croft__|_croft_)/.test(event.tool_name)) return undefined

  const touches = touchesOf(event, tools)
  if (touches.length > mostPaths) {
    throw new CroftError('too_large', `The call names more than ${mostPaths} files.`)
  }
  if (!isAbsolute(event.cwd)) {
    throw new CroftError('invalid_input', "The hook's cwd is not an absolute path.")
  }

  const effects = await Promise.all(touches.map((touch) => effectsOf(touch, event.cwd, setting)))
  // The file fence closes all of Croft's home, but a client keeps its plans and results in this part.
  const ownHome = await realLocation(setting.agentHome)
  const isAtHome = (effect: Effect) => effect.kind === 'file' && isWithin(effect.path, ownHome)

  const subjects = touches.map((touch) => (touch.kind === 'run' ? touch.line : touch.path))
  const summary = touches[0] ? `${verbs[touches[0].kind]} ${subjects.join(', ')}` : event.tool_name
  const lines = touches.flatMap((touch) => (touch.kind === 'run' ? touch.line : []))
  const isKnown = Object.hasOwn(tools, event.tool_name)
  const words = isKnown ? [...lines, ...writtenBy(event)] : textsIn(event.tool_input)
  return {
    summary: excerpt(summary, 200),
    effects: effects.flat().filter((it) => !isAtHome(it)),
    words: words.join('\n'),
    // A model describes the same command in other words each time.
    input: isKnown && lines.length > 0 ? { command: lines.join('\n') } : event.tool_input,
  }
}

function writtenBy({
  tool_name: name,
  tool_input: input,
}: Parsed<'hooks.check'>['event']): string[] {
  const given = input as Record<string, unknown>
  if (name === 'apply_patch') return addedLines(String(given.command))

  const edits = Array.isArray(given.edits) ? (given.edits as unknown[]) : []
  return [given, ...edits].flatMap((edit) =>
    textsIn(writtenKeys.map((key) => (Object(edit) as typeof given)[key])),
  )
}

function touchesOf(event: Parsed<'hooks.check'>['event'], tools: ToolTable): Touch[] {
  const { tool_name: name, tool_input: input } = event
  const reading = Object.hasOwn(tools, name) ? tools[name] : undefined
  if (!reading) {
    // Another server's "command" need not be a shell's.
    return guess(input).filter(({ kind }) => kind !== 'run' || !name.startsWith('mcp_'))
  }

  const given = parseInput(z.record(z.string(), z.unknown()), input, name)
  return reading((key, schema) => parseInput(schema, given[key], `${key} of ${name}`))
}

async function effectsOf(touch: Touch, cwd: string, setting: Setting): Promise<Effect[]> {
  const { actor, agentHome, walled } = setting
  const asClientSees = (path: string) => path.replace(/^~(?=$|\/)/, () => agentHome)
  const { path } = await locate(asClientSees(touch.path), actor, cwd)

  if (touch.kind === 'run') return [{ kind: 'command', line: touch.line, cwd: path, walled }]
  if (touch.kind !== 'search') return [{ kind: 'file', access: touch.kind, path }]

  const globs = touch.globs.flatMap((glob) => expandBraces(asClientSees(glob)))
  return walksOf(await searchArea(path, globs, actor))
}
