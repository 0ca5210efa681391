import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { basename } from 'node:path'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Launch } from '../../../contract/index.ts'
import type { Program } from '../../../guards/wall/index.ts'

/** Each prompt reads the agent's name from a variable, so no shell takes it for code. */
const bashPrompt = String.raw`\[\e[1;32m\]$CROFT_PROMPT\[\e[0m\] \W \$ `
const zshPrompt = `psvar[1]=$CROFT_PROMPT; PROMPT='%B%F{green}%1v%f%b %1~ %# '`
const fishPrompt = `function fish_prompt; printf '%s %s > ' $CROFT_PROMPT (prompt_pwd); end`

/** Not what a program gives that only fails, such as nologin. */
const proofStatus = 7
const proofMs = 10_000

/** The person's shell if it runs where the tab will, else bash, else sh. */
export async function findShell(prepare: (program: Program) => Promise<Launch>): Promise<string> {
  let complaint = ''

  for (const shell of new Set([process.env.SHELL || 'bash', 'bash', '/bin/sh'])) {
    const trial = await attempt(await prepare({ command: [shell, '-c', `exit ${proofStatus}`] }))
    if (trial.status === proofStatus) return shell
    complaint = trial.complaint
  }
  throw new CroftError('command_failed', `No shell would start: ${excerpt(complaint, 300)}`, {
    remedy: 'Run croft doctor.',
  })
}

async function attempt({ file, args, cwd, env }: Launch) {
  const child = spawn(file, args, {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: proofMs,
  })
  let complaint = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint ||= text.trim()))

  try {
    const [status] = (await once(child, 'close')) as [number | null]
    return { status, complaint }
  } catch (error) {
    return { status: null, complaint: String(error) }
  }
}

/** An interactive shell whose prompt names the agent. */
export function shellProgram(shell: string, agentName: string): Program {
  const environment = { SHELL: shell, CROFT_PROMPT: agentName }

  switch (basename(shell)) {
    case 'bash': {
      // The system's bashrc sets PS1, so this comes after it, and only once. A tab can end at any
      // moment, so the history is saved as it grows.
      const PROMPT_COMMAND = `[ "$croft_named" ] || PS1='${bashPrompt}'; croft_named=1; history -a`
      return { command: [shell], environment: { ...environment, PROMPT_COMMAND } }
    }
    case 'zsh': {
      // Written from inside: the agent may have put a link in that file's place.
      const start = `[ -e "$HOME/.zshrc" ] || printf '%s\\n' "$1" > "$HOME/.zshrc"; exec "$0"`
      return { command: ['/bin/sh', '-c', start, shell, zshPrompt], environment }
    }
    case 'fish':
      return { command: [shell, '--init-command', fishPrompt], environment }
    default:
      // A shell on the way in would drop PS1 from the environment.
      return { command: ['env', 'PS1=$CROFT_PROMPT $ ', shell], environment }
  }
}
