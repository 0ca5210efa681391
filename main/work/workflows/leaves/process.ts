import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { messageOf, systemCode } from '../../../base/failures.ts'
import { superviseGroup } from '../../../base/process-groups.ts'
import { excerpt, shellQuoted } from '../../../base/text.ts'
import { CroftError, type Launch } from '../../../contract/index.ts'
import type { RunSite } from '../../../guards/pipeline/index.ts'
import type { Program } from '../../../guards/wall/index.ts'
import type { LeafResult, LeafUse } from './leaves.ts'
import { leafLimits, outputTooLarge, outOfTime } from './limits.ts'
import type { LeafNeeds, LeafWork } from './needs.ts'

export interface Errand extends Pick<Program, 'command' | 'environment' | 'readable'> {
  site: RunSite
  stdin: string
  seconds: number
  /** Keeps descriptor 3 open, for an answer apart from what the program prints. */
  answers?: boolean
  /** The program's text, where it is a script. */
  source?: string
}

export interface Ending {
  stdout: string
  stderr: string
  exitCode: number
  /** What it wrote on descriptor 3. */
  answer: string
}

/**
 * The "+" tells a program's own exit status from the wall's. The shell's `exec` ends with 127 where
 * there is no such program, and with 126 where it cannot be run.
 */
const reportAndStart = 'printf + >&3; exec "$@"'

/**
 * Node's pipes are sockets, which Linux will not open by a name such as /dev/stderr. Real pipes take
 * three more processes, so only a program that mentions such a name gets them.
 */
const namesAStream = /\/dev\/(std(in|out|err)|fd\/[012])\b/
const reportAndStartOnPipes = `printf + >&3; exec 3>&- 4>&1
exit "$({ { { cat | (exec "$@" 4>&- 5>&-); echo $? >&5; } | cat >&4; } 2>&1 | cat >&2; } 5>&1)"`

const hasShell = process.platform !== 'win32'

/** The fence reads lines of limited length, and takes this for a word known only once it runs. */
const unknownWord = '"$(cat)"'
const fenceReadsBytes = 90_000

/** A program in the wall, as work for the pipeline. */
export async function processWork(
  { wall }: LeafNeeds,
  { withoutWall, folders }: LeafUse,
  errand: Errand,
  interpret: (ending: Ending) => LeafResult,
): Promise<LeafWork> {
  const { site, command, readable } = errand
  const environment = { ...errand.environment, CROFT_ARTIFACTS: folders.artifacts }
  requireShortWords([...command, ...Object.entries(environment).map((pair) => pair.join('='))])

  const walled = !withoutWall || (await wall.state()).stands
  const starter = ['/bin/sh', '-c', starterOf(errand), 'croft']
  const program = { command: hasShell ? [...starter, ...command] : command, environment, readable }

  return {
    command: { line: lineOf(command, environment), site, walled },
    async run(signal) {
      const launch = await (walled
        ? wall.encloseStep(site, program)
        : wall.leaveStepOpen(site, program))
      signal.throwIfAborted()
      return interpret(await runToEnd(launch, errand, signal))
    },
  }
}

function starterOf({ answers, command, source = '' }: Errand): string {
  if (answers) return reportAndStart
  const needsPipes = [...command, source].some((text) => namesAStream.test(text))
  return needsPipes ? reportAndStartOnPipes : `${reportAndStart} 3>&-`
}

function requireShortWords(words: string[]): void {
  if (words.every((word) => Buffer.byteLength(word) <= leafLimits.wordBytes)) return
  throw wordsTooLarge()
}

function wordsTooLarge(): CroftError {
  const message = 'The command is too long: an argument or a variable holds at most 128 KB.'
  return new CroftError('too_large', message, { remedy: 'Hand long text over on stdin.' })
}

function lineOf(command: string[], environment: Record<string, string>): string {
  let room = fenceReadsBytes
  function quoted(word: string): string {
    const written = shellQuoted(word)
    if (Buffer.byteLength(written) > room) return unknownWord
    room -= Buffer.byteLength(written) + 1
    return written
  }

  const words = command.map(quoted)
  const settings = Object.entries(environment).map(([name, value]) => `${name}=${quoted(value)}`)
  return [...settings, ...words].join(' ')
}

async function runToEnd(launch: Launch, errand: Errand, signal: AbortSignal): Promise<Ending> {
  const child = await start(launch, errand.site.cwd)
  const group = superviseGroup(child, leafLimits.graceMs)

  let cutOff: CroftError | undefined
  function cut(reason: CroftError): void {
    cutOff ??= reason
    group.stop()
  }

  let bytes = 0
  const heard = (child.stdio.slice(1) as Readable[]).map((stream) => {
    const chunks: Buffer[] = []
    stream.on('data', (chunk: Buffer) => {
      chunks.push(chunk)
      bytes += chunk.length
      // One byte is the starter's.
      if (bytes <= leafLimits.outputBytes + 1) return
      stream.destroy()
      cut(outputTooLarge('The program'))
    })
    return chunks
  })
  // A program need not read what it is given.
  child.stdin.on('error', () => undefined).end(errand.stdin)

  const { seconds } = errand
  const timer = setTimeout(() => cut(outOfTime('The program', seconds)), seconds * 1000)
  signal.addEventListener('abort', group.stop)
  if (signal.aborted) group.stop()
  const exitCode = await group.ended.finally(() => {
    clearTimeout(timer)
    signal.removeEventListener('abort', group.stop)
  })
  signal.throwIfAborted()
  if (cutOff) throw cutOff

  const [stdout = '', stderr = '', report = ''] = heard.map((all) => String(Buffer.concat(all)))
  if (hasShell && !report.startsWith('+')) throw neverBegan(errand.site.cwd, stderr)
  return { stdout, stderr, exitCode, answer: report.replace(/^\+/, '') }
}

async function start({ file, args, cwd, env }: Launch, folder: string) {
  try {
    // Its own group, and no terminal that it could read or type into.
    const child = spawn(file, args, {
      ...{ cwd, env, detached: true, windowsHide: true },
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    })
    await once(child, 'spawn')
    return child
  } catch (cause) {
    throw systemCode(cause) === 'E2BIG' ? wordsTooLarge() : neverBegan(folder, messageOf(cause))
  }
}

function neverBegan(folder: string, complaint: string): CroftError {
  if (complaint.includes('chdir')) {
    const message = `The folder ${folder} is missing or out of the step's reach, so nothing was run.`
    return new CroftError('not_found', message, {
      remedy: "Give a cwd in the run's workspace, or register the folder and name it as project.",
    })
  }

  const message = `The program could not be started in ${folder}: ${excerpt(complaint, 300)}`
  return new CroftError('no_wall', message, { remedy: 'Run croft doctor.' })
}
