import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { basename } from 'node:path'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Launch } from '../../../contract/index.ts'
import type { Program } from '../../../guards/wall/index.ts'

/**
 * Work done where the client will run. An agent can plant links in its own home, so Croft touches
 * files there only from inside the wall, where a link leads nowhere new.
 */
export interface Inside {
  /** Resolves with its output. With `until`, its input stays open until the output satisfies that. */
  run(command: string[], input?: string, until?: (output: string) => boolean): Promise<string>
  /** Empty where there is no such file. */
  read(path: string): Promise<string>
  write(path: string, text: string): Promise<void>
}

const patienceMs = 30_000
const mostOutputCharacters = 1_000_000

const readScript = '[ ! -e "$1" ] || cat -- "$1"'
const writeScript =
  'umask 077; mkdir -p "${1%/*}" && new=$(mktemp "$1.XXXXXX") && cat > "$new" && mv -f "$new" "$1"'

export function insideOf(cwd: string, enclose: (program: Program) => Promise<Launch>): Inside {
  const run: Inside['run'] = async (command, input = '', until) =>
    outputOf(await enclose({ command, cwd }), basename(command[0] ?? ''), input, until)

  return {
    run,
    read: (path) => run(['sh', '-c', readScript, 'sh', path]),
    async write(path, text) {
      await run(['sh', '-c', writeScript, 'sh', path], text)
    },
  }
}

async function outputOf(
  { file, args, cwd, env }: Launch,
  name: string,
  input: string,
  until?: (output: string) => boolean,
): Promise<string> {
  const child = spawn(file, args, { cwd, env, timeout: patienceMs, killSignal: 'SIGKILL' })
  let [output, complaint] = ['', '']

  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-2000)
  })
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text
    if (output.length > mostOutputCharacters) child.kill('SIGKILL')
    else if (until?.(output)) child.stdin.end()
  })
  // A program that ends without reading says why in its status.
  child.stdin.on('error', () => undefined).write(input)
  if (!until) child.stdin.end()

  const [status] = (await once(child, 'close')) as [number | null]
  if (status === 0) return output

  const cause = child.killed
    ? 'it took too long or printed too much'
    : excerpt(complaint, 400) || `it ended with status ${status}`
  throw new CroftError('command_failed', `Setting the client up failed in ${name}: ${cause}`, {
    remedy: "Look at the client's settings in the agent's home, from a terminal tab.",
  })
}
