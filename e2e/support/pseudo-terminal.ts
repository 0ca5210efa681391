import { join } from 'node:path'
import headless from '@xterm/headless'
import { spawn } from 'node-pty'
import { expect, onTestFinished } from 'vitest'
import { type Croft, projectRoot } from './croft-process.ts'

/**
 * Runs `croft` in a real pseudo-terminal, with an emulator for its screen. `around` is a shell line
 * in which "$@" stands for the command.
 */
export function inTerminal(
  croft: Croft,
  args: string[],
  { cols = 80, rows = 24, env = {}, around = 'exec "$@"' } = {},
) {
  const emulator = new headless.Terminal({ cols, rows, scrollback: 5000, allowProposedApi: true })
  const unset = { NO_COLOR: undefined, FORCE_COLOR: undefined, CI: undefined }
  const command = [process.execPath, join(projectRoot, 'scripts/croft.js'), ...args]
  const pty = spawn('sh', ['-c', around, 'sh', ...command], {
    cols,
    rows,
    cwd: croft.folder,
    env: JSON.parse(JSON.stringify({ ...croft.env, ...unset, TERM: 'xterm-256color', ...env })),
  })

  let raw = ''
  let isRunning = true
  pty.onData((data) => {
    raw += data
    emulator.write(data)
  })
  const ended = new Promise<number>((resolve) =>
    pty.onExit(({ exitCode }) => {
      isRunning = false
      emulator.write('', () => resolve(exitCode))
    }),
  )
  onTestFinished(async () => {
    if (isRunning) process.kill(-pty.pid, 'SIGKILL')
    await ended
  })

  /** The scrollback and the screen. */
  function text(): string {
    const { active } = emulator.buffer
    const lines = Array.from({ length: active.length }, (_, row) =>
      active.getLine(row)!.translateToString().trimEnd(),
    )
    return lines.join('\n').trimEnd()
  }

  return {
    pty,
    emulator,
    ended,
    text,
    raw: () => raw,
    type: (keys: string) => pty.write(keys),
    shows: (wanted: string | RegExp) => expect.poll(text, { interval: 20 }).toMatch(wanted),
    /** The row that the cursor is in, and its cell there. */
    cursor() {
      const { active } = emulator.buffer
      const row = active.getLine(active.baseY + active.cursorY)!.translateToString()
      return [row.trimEnd(), active.cursorX]
    },
    resize(columns: number, height: number) {
      emulator.resize(columns, height)
      pty.resize(columns, height)
    },
  }
}
