import { z } from 'zod'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Launch } from '../../../contract/index.ts'
import type { ActionOutput, Actor, Tool } from '../../../guards/pipeline/index.ts'
import type { Wall } from '../../../guards/wall/index.ts'
import { fileText, toolArguments, wholeNumber } from '../arguments.ts'
import { createCappedOutput } from './capped-output.ts'
import { bashLimits } from './limits.ts'
import { shellCommand, type ShellEnd, startShell } from './shell-process.ts'
import type { Tasks } from './tasks.ts'
import type { WorkingFolders } from './working-folders.ts'

const { defaultTimeoutMs, longestTimeoutMs } = bashLimits

const input = toolArguments(
  {
    command: fileText
      .refine((line) => line.trim() !== '', 'must not be empty')
      .refine((line) => !line.includes('\0'), 'must not hold a NUL character'),
    timeout: wholeNumber
      .refine(
        (milliseconds) => milliseconds <= longestTimeoutMs,
        `must be at most ${longestTimeoutMs}; for longer, use run_in_background`,
      )
      .optional()
      .describe(`In milliseconds; ${defaultTimeoutMs} unless given`),
    run_in_background: z.boolean().optional().describe('For servers and long jobs'),
  },
  { cmd: 'command', timeout_ms: 'timeout' },
)

interface BashParts {
  wall: Wall
  folders: WorkingFolders
  tasks: Tasks
}

interface Run {
  actor: Actor
  launch: Launch
  folder: string
  timeoutMs: number
}

export function createBash({ wall, folders, tasks }: BashParts): Tool<z.infer<typeof input>> {
  async function runToEnd(run: Run, signal: AbortSignal): Promise<ActionOutput> {
    const { end, printed, timedOut } = await watch(run, signal)
    if (timedOut) return { text: printed, failure: outOfTime(run.timeoutMs) }

    await folders.keep(run.actor, end.began ? (end.folder ?? run.folder) : undefined)
    if (!end.began) return { text: printed, failure: neverBegan(run.folder, printed) }

    const hasMoved = end.folder !== undefined && end.folder !== run.folder
    const text = paragraphs(printed, hasMoved && `[The working folder is now ${end.folder}.]`)
    return endedWith(end.status, text)
  }

  return {
    name: 'Bash',
    description:
      'I run a bash command in a sandbox, where I can change only my workspace and granted ' +
      'folders. The working folder carries over to my next command; variables and processes ' +
      'do not, so `&` ends with the command. My notes are out of its reach, and Read cannot see its /tmp.',
    offeredWith: ['Bash'],
    input,

    async plan({ command: line, timeout, run_in_background: inBackground }, actor) {
      const { path: folder, remark } = await folders.of(actor)
      const { stands: walled } = await wall.state()
      const timeoutMs = timeout === undefined || timeout === 0 ? defaultTimeoutMs : timeout

      return {
        summary: `Run ${excerpt(line, 80)}${inBackground ? ' in the background' : ''}`,
        admittedBy: ['Bash'],
        effects: [{ kind: 'command', line, cwd: folder, walled }],
        governed: { kind: 'tool', words: line },

        async run(signal) {
          const program = { command: shellCommand(line, folder) }
          const launch = await (walled
            ? wall.enclose(actor, program)
            : wall.leaveOpen(actor, program))
          signal.throwIfAborted()

          const output = inBackground
            ? started(await tasks.start(actor, line, launch))
            : await runToEnd({ actor, launch, folder, timeoutMs }, signal)
          return { ...output, text: paragraphs(output.text, remark && `[${remark}]`) }
        },
      }
    },
  }
}

/** For a command of another tool, which leaves the agent's working folder as it was. */
export async function runOnce(run: Omit<Run, 'actor'>, signal: AbortSignal): Promise<ActionOutput> {
  const { end, printed, timedOut } = await watch(run, signal)
  if (timedOut)
    return { text: printed, failure: new CroftError('timed_out', outOfTime(run.timeoutMs).message) }
  return end.began
    ? endedWith(end.status, printed)
    : { text: printed, failure: neverBegan(run.folder, printed) }
}

function endedWith(status: number, text: string): ActionOutput {
  if (status === 0) return { text: text || '(It printed nothing.)' }

  const message = `The command ended with exit status ${status}.`
  return { text, failure: new CroftError('command_failed', message) }
}

async function watch(
  { launch, timeoutMs }: Omit<Run, 'actor'>,
  signal: AbortSignal,
): Promise<{ end: ShellEnd; printed: string; timedOut: boolean }> {
  const output = createCappedOutput(bashLimits.keptBytes)
  const shell = await startShell(launch, output.add)

  let timedOut = false
  const timer = setTimeout(() => {
    timedOut = true
    shell.stop()
  }, timeoutMs)
  signal.addEventListener('abort', shell.stop)
  if (signal.aborted) shell.stop()

  const end = await shell.ended.finally(() => {
    clearTimeout(timer)
    signal.removeEventListener('abort', shell.stop)
  })
  signal.throwIfAborted()
  return { end, printed: output.text(), timedOut }
}

function started({ id }: { id: string }): ActionOutput {
  return { text: `It runs in the background as ${id}. BashOutput reads it, and KillShell ends it.` }
}

function outOfTime(timeoutMs: number): CroftError {
  const message = `The command timed out after ${timeoutMs / 1000} s, and was ended with all that it had started.`
  return new CroftError('timed_out', message, {
    remedy: 'Give a longer timeout, in milliseconds, or use run_in_background.',
  })
}

/** The shell is silent about its folder, so anything printed comes from the wall or the system. */
function neverBegan(folder: string, printed: string): CroftError {
  if (printed !== '') {
    return new CroftError('command_failed', 'The shell did not start, so nothing was run.', {
      remedy: 'Run croft doctor.',
    })
  }
  return new CroftError(
    'not_found',
    `The working folder ${folder} is gone or out of reach, so nothing was run.`,
    {
      remedy: 'The next command starts in the workspace.',
    },
  )
}

function paragraphs(text: string, addition: string | false | undefined): string {
  return addition ? [text.trimEnd(), addition].filter(Boolean).join('\n') : text
}
