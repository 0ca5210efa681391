import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { excerpt } from '../../../base/text.ts'
import { changeLimits, CroftError, type Launch } from '../../../contract/index.ts'

export interface RunOptions {
  input?: string | Buffer
  signal?: AbortSignal
}

export interface Ended {
  status: number
  output: Buffer
  complaint: string
}

/** Git, set up for one repository. */
export interface Git {
  attempt(args: string[], options?: RunOptions): Promise<Ended>
  /** Throws unless it succeeds. */
  bytes(args: string[], options?: RunOptions): Promise<Buffer>
  text(args: string[], options?: RunOptions): Promise<string>
}

export type Start = (command: string[], environment: Record<string, string>) => Promise<Launch>

const patienceMs = 5 * 60_000
const mostOutputBytes = 8 * changeLimits.diffBytes

/** An agent may have written a repository's settings, so nothing that they name is run. */
const harmless = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'gc.auto=0',
  'maintenance.auto=false',
].flatMap((setting) => ['-c', setting])

const always = {
  LC_ALL: 'C',
  GIT_NO_LAZY_FETCH: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ALLOW_PROTOCOL: 'none',
}

/** For Croft's own repositories, where not even the person's filters and templates have a say. */
export const withoutSettings = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }

/** Starts a program with Croft's own rights. */
export function openly(cwd: string): Start {
  // A git hook that calls Croft has GIT_DIR and the like set, and they must not reach this.
  const isKept = (name: string) => !name.startsWith('GIT_') || /^GIT_(SSH|SSL|CONFIG_G)/.test(name)
  const inherited = Object.entries(process.env).flatMap(([name, value]) =>
    value !== undefined && isKept(name) ? [[name, value] as const] : [],
  )
  return ([file = '', ...args], environment) =>
    Promise.resolve({ file, args, cwd, env: { ...Object.fromEntries(inherited), ...environment } })
}

export function gitBy(program: string, start: Start, environment: Record<string, string>): Git {
  const attempt: Git['attempt'] = async (args, options) =>
    run(await start([program, ...harmless, ...args], { ...always, ...environment }), options)

  const bytes: Git['bytes'] = async (args, options) => {
    const { status, output, complaint } = await attempt(args, options)
    if (status === 0) return output
    throw new CroftError(
      'command_failed',
      `git ${args[0] ?? ''} failed: ${excerpt(complaint, 400)}`,
    )
  }
  return { attempt, bytes, text: async (...given) => (await bytes(...given)).toString().trimEnd() }
}

export async function run(launch: Launch, { input, signal }: RunOptions = {}): Promise<Ended> {
  signal?.throwIfAborted()
  const { file, args, cwd, env } = launch
  const child = spawn(file, args, { cwd, env, windowsHide: true })
  const chunks: Buffer[] = []
  let [size, complaint] = [0, '']
  let failure: unknown

  function end(reason: unknown): void {
    failure ??= reason
    child.kill('SIGKILL')
    // Something that it started may hold these open.
    child.stdout.destroy()
    child.stderr.destroy()
  }

  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk)
    size += chunk.length
    if (size > mostOutputBytes) end(new CroftError('too_large', 'Git had too much to list.'))
  })
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-2000)
  })
  // A program that ends without reading says why in its status.
  child.stdin.on('error', () => undefined).end(input)

  const late = new CroftError('timed_out', `Git took over ${patienceMs / 60_000} minutes.`)
  const timer = setTimeout(end, patienceMs, late)
  const stop = () => end(signal?.reason)
  signal?.addEventListener('abort', stop)
  try {
    const [status] = (await once(child, 'close')) as [number | null]
    if (failure instanceof Error) throw failure
    return { status: status ?? -1, output: Buffer.concat(chunks), complaint }
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', stop)
  }
}
