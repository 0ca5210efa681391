import { execFile } from 'node:child_process'
import { extname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import type { KeychainAnswer, KeychainRequest } from './keychain.worker.ts'

export interface Keychain {
  read(entry: string, signal?: AbortSignal): Promise<string | null>
  write(entry: string, secret: string): Promise<unknown>
  remove(entry: string): Promise<unknown>
}

const faultCharacters = 200

/**
 * Null where `CROFT_KEYCHAIN=off`. Each request runs in a child process: a keychain can block for
 * ever on an unlock prompt, and a thread stuck in native code would keep Croft from exiting.
 */
export function systemKeychain(environment: NodeJS.ProcessEnv, timeoutMs: number): Keychain | null {
  if (environment.CROFT_KEYCHAIN === 'off') return null

  const script = new URL(`./keychain.worker${extname(import.meta.url)}`, import.meta.url)

  async function run(request: KeychainRequest, signal?: AbortSignal): Promise<KeychainAnswer> {
    const running = promisify(execFile)(process.execPath, [fileURLToPath(script)], {
      env: { ...environment, ELECTRON_RUN_AS_NODE: '1' },
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
      windowsHide: true,
      signal,
    })
    // Arguments are visible to other accounts, and a pipe is not. It breaks only if the child has
    // died, which `running` reports.
    running.child.stdin?.on('error', () => undefined).end(JSON.stringify(request))

    try {
      return JSON.parse((await running).stdout) as KeychainAnswer
    } catch {
      // That error carries the child's output, which may be a key.
      const { killed, exitCode, signalCode } = running.child
      if (killed) return { fault: `it did not answer in ${timeoutMs / 1000} s` }
      return { fault: `its process ended with ${signalCode ?? `status ${String(exitCode)}`}` }
    }
  }

  async function ask(request: KeychainRequest, signal?: AbortSignal): Promise<string | null> {
    const answer = await run(request, signal)
    if ('secret' in answer) return answer.secret

    // D-Bus follows its first sentence with a paragraph of guesses.
    const fault = excerpt(answer.fault.replace(/\.(\s[^]*)?$/, ''), faultCharacters)
    throw new CroftError('keychain_unavailable', `The keychain cannot be used: ${fault}.`, {
      remedy: 'Unlock it and try again, or enter the key again.',
    })
  }

  return {
    read: (entry, signal) => ask({ action: 'read', entry }, signal),
    write: (entry, secret) => ask({ action: 'write', entry, secret }),
    remove: (entry) => ask({ action: 'remove', entry }),
  }
}
