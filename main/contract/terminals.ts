import { z } from 'zod'
import { failure } from './errors.ts'
import { type Method, nothing } from './method.ts'
import { clientId } from './outside-agents.ts'

export const terminalLimits = {
  /** For each person, ended ones included. */
  tabs: 12,
  scrollbackLines: 5000,
  columns: 500,
  rows: 200,
  writeCharacters: 1_000_000,
  /** Typed or pasted, and not yet read by the program. */
  unreadBytes: 4 * 1024 * 1024,
  waitMs: 10_000,
  foldersListed: 500,
} as const

const id = z.string().max(100)
const withoutNul = (most: number) =>
  z
    .string()
    .max(most)
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character')
const path = withoutNul(4096)

const columns = z.int().min(2).max(terminalLimits.columns)
const rows = z.int().min(1).max(terminalLimits.rows)
const colour = z.string().regex(/^#[\da-f]{6}$/i, 'must be a colour such as #1b1e1b')
/** What a program is told when it asks for the terminal's colours. */
const colours = z.object({ text: colour, background: colour })
export type TerminalColours = z.infer<typeof colours>

const ending = z.object({
  /** As a shell gives it: 128 and the number for a signal. Null if the program did not end by itself. */
  status: z.int().nullable(),
  /** Why Croft ended it, or lost it. */
  reason: z.string().optional(),
})
export type TabEnding = z.infer<typeof ending>

export function describeEnding({ status, reason }: TabEnding): string {
  return reason ?? `Ended with status ${String(status)}.`
}

const tab = z.object({
  id: z.string(),
  agent: z.string(),
  title: z.string(),
  /** The role of the granted folder that it starts in. Null for the workspace. */
  folder: z.string().nullable(),
  cwd: z.string(),
  /** The outside agent that it runs. Null for a shell. */
  client: clientId.nullable(),
  walled: z.boolean(),
  /** Counts its starts. Offsets hold within one run. */
  run: z.int(),
  /** Null while it runs. */
  ending: ending.nullable(),
})
export type TerminalTab = z.infer<typeof tab>

const output = z.object({
  data: z.string(),
  /** Pass it as `after` to read on. */
  offset: z.int(),
  /** If set, `data` draws everything afresh, on an empty terminal of this size. */
  redraw: z.object({ columns, rows }).optional(),
  /** The program has ended, and nothing follows. */
  isLast: z.boolean(),
})
export type TerminalOutput = z.infer<typeof output>

const opening = {
  agent: z.string(),
  /** An outside agent to start in place of a shell, and the arguments for it. */
  client: clientId.optional(),
  args: z.array(withoutNul(32_768)).max(100).default([]),
  columns: columns.default(80),
  rows: rows.default(24),
  colours: colours.optional(),
  /** A person's yes to running this one tab where there is no wall. It never lifts one that stands. */
  withoutWall: z.boolean().default(false),
}

export const terminalMethods = {
  'terminals.list': {
    summary: 'Your terminal tabs, oldest first.',
    access: 'person',
    input: nothing,
    output: z.object({ tabs: z.array(tab) }),
  },
  'terminals.open': {
    summary: "Opens a tab inside an agent's wall, in its workspace or a folder granted to it.",
    access: 'person',
    input: z.object({ ...opening, folder: z.string().max(100).optional() }),
    output: tab,
  },
  'terminals.openFolder': {
    summary: 'Grants a folder to an agent, makes it a project, and opens a tab there.',
    access: 'person',
    input: z.object({ ...opening, path }),
    output: tab,
  },
  'terminals.browse': {
    summary: 'The folders inside a folder, for choosing one to open.',
    access: 'person',
    input: z.object({ path: path.default('~') }),
    output: z.object({
      path: z.string(),
      parent: z.string().nullable(),
      /** Without the hidden ones. */
      folders: z.array(z.object({ name: z.string(), path: z.string() })),
      leftOut: z.int(),
      /** Why this folder itself cannot be granted, if it cannot. */
      refusal: failure.optional(),
    }),
  },
  'terminals.read': {
    summary: "Waits for a tab's output after an offset. Without one, it redraws the whole screen.",
    access: 'person',
    input: z.object({
      id,
      after: z.int().min(0).optional(),
      waitMs: z.int().min(0).max(terminalLimits.waitMs).default(terminalLimits.waitMs),
      /** Any name. A viewer's new read ends the wait of its last one, which frees a connection. */
      viewer: id.optional(),
    }),
    output,
  },
  'terminals.text': {
    summary: "A tab's scrollback and screen as plain text.",
    access: 'person',
    input: z.object({ id }),
    output: z.object({ text: z.string() }),
  },
  'terminals.write': {
    summary: 'Types into a tab. Wait for one write before sending the next, to keep their order.',
    access: 'person',
    input: z.object({
      id,
      data: z.string().max(terminalLimits.writeCharacters),
      /** Each character is one byte, as in old mouse reports. */
      binary: z.boolean().default(false),
    }),
    output: nothing,
  },
  'terminals.resize': {
    summary: "Sets a tab's size, and the colours that its programs are told of.",
    access: 'person',
    input: z.object({ id, columns, rows, colours: colours.optional() }),
    output: nothing,
  },
  'terminals.restart': {
    summary: "Starts an ended tab again, inside its agent's wall as that is now.",
    access: 'person',
    input: z.object({ id, withoutWall: opening.withoutWall }),
    output: tab,
  },
  'terminals.close': {
    summary: 'Closes a tab, and ends all its processes.',
    access: 'person',
    input: z.object({ id }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
