import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { constants } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { inProject, projectRoot } from './project.js'

const stripTypes = '--experimental-strip-types'
const passedOnSignals = ['SIGINT', 'SIGTERM', 'SIGHUP']
/** Options of the npm that started us, as in `npm pack --dry-run`, which would spoil an install of ours. */
const notPassedOn = /^npm_config_(global|location|dry_run|package_lock|allow_scripts)$/i

/** For a child whose every word belongs on stderr. */
export const toStderr = ['ignore', 2, 2]

/** Resolves with a program's exit status. If a signal meant for us ends it, it ends us too. */
export async function run(program, args, options = {}) {
  const child = spawn(program, args, { stdio: 'inherit', ...options })
  let received
  const passOn = (signal) => {
    received = signal
    child.kill(signal)
  }
  for (const signal of passedOnSignals) process.on(signal, passOn)

  const [status, signal] = await new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new Error(`Could not run ${program}: ${error.message}.`)))
    child.on('exit', (...outcome) => resolve(outcome))
  }).finally(() => {
    for (const signal of passedOnSignals) process.off(signal, passOn)
  })

  const outcome = status ?? 128 + constants.signals[signal]
  if (received && outcome === 128 + constants.signals[received]) process.kill(process.pid, received)
  return outcome
}

/** Like `run`, with a pipe that the system closes however we end: see `dieWithLauncher`. */
export function runTied(program, args, environment = process.env) {
  return run(program, args, {
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
    env: { ...environment, CROFT_LIFELINE: '3' },
  })
}

/** SIGKILL cannot be passed on, and an orphan would go on holding the home's lock. */
export function dieWithLauncher() {
  const descriptor = process.env.CROFT_LIFELINE
  if (descriptor === undefined) return
  delete process.env.CROFT_LIFELINE

  const die = () => process.kill(process.pid, 'SIGKILL')
  const lifeline = new Socket({ fd: Number(descriptor), writable: false })
  lifeline.on('close', die).on('error', die).resume().unref()
}

/** npm passes a signal only to the shell that runs its script, and some shells just die of it. */
export function endWithNpm() {
  if (process.env.npm_lifecycle_event === undefined) return

  const parent = process.ppid
  const watching = setInterval(() => {
    if (process.ppid === parent) return
    clearInterval(watching)
    process.kill(process.pid, 'SIGTERM')
  }, 100).unref()
}

/** Runs this Node in the project, so that it and all it starts can run TypeScript sources. */
export function runNode(args, { env, ...options } = {}) {
  const environment = { ...process.env, ...env }
  // Windows spells it "Path".
  const path = Object.keys(environment).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'
  environment[path] = [dirname(process.execPath), environment[path]].filter(Boolean).join(delimiter)

  if (!process.features.typescript && process.allowedNodeEnvironmentFlags.has(stripTypes)) {
    const flags = [environment.NODE_OPTIONS, stripTypes, '--disable-warning=ExperimentalWarning']
    environment.NODE_OPTIONS = flags.filter(Boolean).join(' ')
  }
  return run(process.execPath, args, { cwd: projectRoot, env: environment, ...options })
}

/** Runs the command of an installed package, without a shell. */
export function runTool(name, args, { from = name, ...options } = {}) {
  const { bin } = JSON.parse(readFileSync(inProject('node_modules', from, 'package.json'), 'utf8'))
  const script = typeof bin === 'string' ? bin : bin[name]
  return runNode([inProject('node_modules', from, script), ...args], options)
}

/** Runs the npm that started us, else the one that came with this Node, else the one on PATH. */
export function runNpm(args, cwd = projectRoot, env = {}) {
  const beside = dirname(process.execPath)
  const script = [
    process.env.npm_execpath,
    join(beside, '../lib/node_modules/npm/bin/npm-cli.js'),
    join(beside, 'node_modules/npm/bin/npm-cli.js'),
  ].find((path) => path?.endsWith('npm-cli.js') && existsSync(path))

  const spoilers = Object.keys(process.env).filter((name) => notPassedOn.test(name))
  const unset = Object.fromEntries(spoilers.map((name) => [name, undefined]))
  const options = { cwd, stdio: toStderr, env: { ...process.env, ...unset, ...env } }
  return script ? runNode([script, ...args], options) : run('npm', args, options)
}

export function findOnPath(program) {
  const file = process.platform === 'win32' ? `${program}.exe` : program
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, file))
    .find(existsSync)
}
