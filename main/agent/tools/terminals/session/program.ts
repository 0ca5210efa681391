import { chmodSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import { fileURLToPath } from 'node:url'
import type { IPty } from 'node-pty'
import { messageOf, systemCode } from '../../../../base/failures.ts'
import { CroftError, type Launch } from '../../../../contract/index.ts'
import type { Look } from '../protocol.ts'
import { createKeyboard, type Keyboard } from './keyboard.ts'
import { endSession } from './processes.ts'

/** A program on a terminal of its own. */
export interface Program extends Pick<Keyboard, 'type' | 'answer'> {
  /** While it is held, its output is not read, and so it waits when it prints. */
  hold(isHeld: boolean): void
  resize(look: Look): void
  /** Ends it and everything that it started. */
  end(): Promise<void>
}

interface Listeners {
  onOutput: (text: string) => void
  /** Comes after the last output. */
  onExit: (status: number) => void
}

/** What node-pty has on Unix, and leaves out of its types. */
interface UnixPty extends IPty {
  fd: number
  ptsName: string
  setEncoding(encoding: BufferEncoding): void
}

/** More than the kernel keeps for a terminal. */
const lastOutputBytes = 256 * 1024

export async function startProgram(launch: Launch, look: Look, on: Listeners): Promise<Program> {
  const { spawn } = await loadPty()
  const decoder = new StringDecoder('utf8')
  const take = (bytes: Buffer) => on.onOutput(decoder.write(bytes))
  let isDraining = false
  let hasExited = false
  let ending: Promise<void> | undefined

  // node-pty drops whatever is unread 200 ms after an exit, so it is read at once, held or not.
  process.on('SIGCHLD', () => {
    isDraining = true
    pty.resume()
    setImmediate(() => {
      if (!hasExited) drain(pty.fd, take)
      isDraining = false
    })
  })

  const { file, args, cwd, env } = launch
  const size = { cols: look.columns, rows: look.rows }
  const pty = spawn(file, args, { name: 'xterm-256color', cwd, env, ...size }) as UnixPty
  // Node takes a hang-up for the end of the output, though some is unread. This prevents one.
  const farEnd = openSync(pty.ptsName, constants.O_RDWR | constants.O_NOCTTY)
  const keyboard = createKeyboard(pty.fd)
  const end = () => (ending ??= endSession(pty.pid))

  // One decoder must see both ways of reading, or a character could be cut in two between them.
  pty.setEncoding('latin1')
  pty.onData((bytes) => take(Buffer.from(bytes, 'latin1')))
  pty.onExit(({ exitCode, signal }) => {
    hasExited = true
    keyboard.unplug()
    closeSync(farEnd)
    void end().finally(() => on.onExit(signal ? 128 + signal : exitCode))
  })

  return {
    type: keyboard.type,
    answer: keyboard.answer,
    hold: (isHeld) => (isHeld && !isDraining ? pty.pause() : pty.resume()),
    resize({ columns, rows }) {
      if (!hasExited) pty.resize(columns, rows)
    },
    end,
  }
}

async function loadPty() {
  if (process.platform === 'win32') {
    throw new CroftError('command_failed', 'The terminal runs on Linux and macOS only.')
  }

  try {
    if (process.platform === 'darwin') letSpawnHelperRun()
    return await import('node-pty')
  } catch (cause) {
    const message = `The terminal needs node-pty, which cannot be loaded: ${messageOf(cause).split('\n')[0]}.`
    throw new CroftError('command_failed', message, {
      remedy:
        'Install Python, make and a C++ compiler. Then run npm run build in a clone, or else install Croft again without --ignore-scripts.',
    })
  }
}

/**
 * node-pty starts every program on macOS through this one, and npm installs it without the execute
 * bit. In the desktop app it has the bit, which the archive's index would not show.
 */
function letSpawnHelperRun(): void {
  const path = `../prebuilds/darwin-${process.arch}/spawn-helper`
  const helper = fileURLToPath(new URL(path, import.meta.resolve('node-pty')))
  if (helper.includes('.asar/')) return

  const mode = statSync(helper, { throwIfNoEntry: false })?.mode
  if (mode !== undefined && (mode & constants.S_IXUSR) === 0) chmodSync(helper, 0o755)
}

function drain(terminal: number, take: (bytes: Buffer) => void): void {
  const buffer = Buffer.alloc(lastOutputBytes)
  let filled = 0
  try {
    for (let read = 1; read > 0 && filled < buffer.length; filled += read) {
      read = readSync(terminal, buffer, { offset: filled })
    }
  } catch (error) {
    // Each says that there is no more to read.
    if (!['EAGAIN', 'EIO', 'EBADF'].includes(systemCode(error) ?? '')) throw error
  }
  take(buffer.subarray(0, filled))
}
