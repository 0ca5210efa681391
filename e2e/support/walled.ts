import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** Starts a shell line inside an agent's wall. It is ended when the test is. */
export async function startInside(household, line, agent = 'Fern') {
  const command = ['bash', '-c', line]
  const { file, args, cwd, env } = await household.call('wall.enclose', { agent, command })
  const child = spawn(file, args, { cwd, env })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

export async function runInside(household, line, agent = 'Fern') {
  const child = await startInside(household, line, agent)
  child.stdin.end()
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ])
  return { stdout, stderr, status }
}
