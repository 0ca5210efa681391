// Feeds Croft's parsers mutated input in a child process. Anything but a result or a named refusal is a fault.
import { spawn } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { watch } from '../croft-process.ts'

export interface FuzzOptions {
  seed: number
  /** For each parser. A case depends only on the seed, its parser, its number and `longest`. */
  cases: number
  longest: number
  first?: number
  only?: string
}

interface Result {
  target: string
  number: number
  outcome: 'read' | 'refused' | 'fault'
  why?: string
  seconds?: number
}

const caps = { seconds: 5, heapMegabytes: 512, residentMegabytes: 1024 }
/** For a case that never ends, and so never reports its own time. */
const silenceMs = 90_000

export async function fuzz(options: FuzzOptions): Promise<Result[]> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'croft-test-')))
  const script = join(import.meta.dirname, 'child.ts')
  const given = JSON.stringify({ first: 0, ...options, caps })
  const heap = `--max-old-space-size=${caps.heapMegabytes}`
  const env = { ...process.env, CROFT_KEYCHAIN: 'off' }
  const { child, ended } = watch(spawn(process.execPath, [heap, script, folder, given], { env }))

  const patience = setTimeout(() => child.kill('SIGKILL'), silenceMs)
  child.stdout.on('data', () => patience.refresh())
  const { status, signal, stdout, stderr } = await ended
  clearTimeout(patience)
  rmSync(folder, { recursive: true, force: true })

  const lines = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []))
  const results = lines.filter(({ outcome }) => outcome)
  if (status === 0) return results

  const why = `The process ended by ${signal ?? `status ${status}`}. ${stderr.slice(0, 700)}`
  return [...results, { target: options.only, ...lines.at(-1), outcome: 'fault', why }]
}
