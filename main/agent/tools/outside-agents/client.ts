import { type ClientId, CroftError } from '../../../contract/index.ts'
import type { Inside } from './inside.ts'
import { shellWords } from './quoting.ts'
import type { ToolTable } from './tool-calls.ts'

/** One of the outside agents that Croft can start. */
export interface OutsideClient {
  title: string
  program: string
  npmPackage: string
  tools: ToolTable
  /** Throws unless the hook will be in force. */
  setUp(occasion: Occasion): Promise<{ args: string[]; environment: Record<string, string> }>
}

/** What ties a client to Croft. */
interface Ties {
  /** The `croft` that has the agent's rights. */
  croft: string
  /** The shell line of the pre-tool hook. */
  hook: string
  /** The shell line of the hook that hands it a project's unsupported claims as it stops. */
  stopHook: string
}

export interface Occasion extends Ties {
  program: string
  identity: string
  agentHome: string
  walled: boolean
  inside: Inside
}

/** Croft's limit comes first, because a client runs the tool when its own is reached. */
export const hookSeconds = { croft: 20, client: 60 }
/** The stop hook runs a project's checks. */
export const stopHookSeconds = 900

/** The paths are whole, since a client may run its hook in a login shell, which resets the PATH. */
export async function tiesFor(client: ClientId, inside: Inside, walled: boolean): Promise<Ties> {
  const survey = 'for name in croft timeout perl; do command -v $name || echo; done'
  const [croft, timeout, perl] = (await inside.run(['sh', '-c', survey])).split('\n')

  const seconds = String(hookSeconds.croft)
  // macOS has no timeout.
  const limit = timeout
    ? [timeout, '-s', 'KILL', seconds]
    : perl && [perl, '-e', 'alarm shift; exec @ARGV', seconds]
  if (!croft || !limit) {
    const message = `The hook needs ${croft ? 'timeout' : 'croft'}, which is not on the agent's PATH.`
    throw new CroftError('not_found', message, { remedy: 'Run croft doctor.' })
  }

  return {
    croft,
    hook: failClosed([...limit, croft, 'hook', client, ...(walled ? ['--walled'] : [])]),
    stopHook: shellWords([croft, 'hook', client, '--stop']),
  }
}

/**
 * Every client runs the tool when a hook crashes or prints junk, and none does on status 2 with a
 * reason. So anything but the one answer that passes becomes that.
 */
function failClosed(command: string[]): string {
  const refuse = `{ echo 'Croft did not let this call pass.' >&2; exit 2; }`
  return `[ "$(${shellWords(command)} || echo failed)" = '{}' ] || ${refuse}`
}
