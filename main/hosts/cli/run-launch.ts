import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Launch } from '../../contract/index.ts'

/** Runs it on this process's own stdin, stdout and stderr, and takes over its exit status. */
export async function runLaunch({ file, args, cwd, env }: Launch): Promise<void> {
  const [status] = (await once(spawn(file, args, { cwd, env, stdio: 'inherit' }), 'exit')) as [
    number | null,
  ]
  process.exitCode = status ?? 1
}
