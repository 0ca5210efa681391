import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { findOnPath, run, runNpm, toStderr } from './processes.js'
import { cacheFolder, inNotes, say } from './project.js'
import { inTurn } from './take-turns.js'

const isWindows = process.platform === 'win32'

/** A checkout keeps it, so that a run with another HOME or a bare PATH fetches nothing. */
const choiceFile = () => inNotes('node')

/** In order of preference. The npm package is a third party's wrapper, hence last. */
const sources = [
  {
    name: 'conda-forge',
    folder: 'node-24',
    program: isWindows ? 'node.exe' : 'bin/node',
    isAtHand: () => findOnPath('micromamba') !== undefined,
    fetch(folder) {
      const args = ['create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge']
      return run('micromamba', [...args, 'nodejs=24'], { stdio: toStderr })
    },
  },
  {
    name: 'npm',
    folder: 'node-24-npm',
    program: `node_modules/node/bin/node${isWindows ? '.exe' : ''}`,
    isAtHand: () => true,
    fetch(folder) {
      const manifest = { dependencies: { node: '24.18.1' }, allowScripts: { node: true } }
      fs.mkdirSync(folder)
      fs.writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest))
      return runNpm(['install', '--prefix', folder, '--no-audit', '--no-fund'], folder)
    },
  },
]

/** better-sqlite3 needs Node-API 10, which came with 22.14 and 23.6. Without it, Node crashes. */
export function isNewEnough(version) {
  const [major, minor] = version.replace(/^v/, '').split('.').map(Number)
  return major >= 24 || (major === 23 && minor >= 6) || (major === 22 && minor >= 14)
}

/** In a process that was started for an agent, the `croft` on its PATH, which names a good Node. */
export function agentsOwnCroft() {
  const hatches = ['/run/croft-wall', process.env.CROFT_SOCKET && dirname(process.env.CROFT_SOCKET)]
  return hatches
    .map((hatch) => hatch && join(hatch, 'bin/croft'))
    .find((path) => path && fs.existsSync(path))
}

/** The path of a Node that is new enough, fetched if need be. For when the running one is not. */
export async function findNode() {
  const chosen = chosenNode()
  if (chosen && fs.realpathSync(chosen) !== fs.realpathSync(process.execPath)) return chosen

  const cache = cacheFolder()
  const node = await inTurn(join(cache, 'claims'), () => cachedNode(cache) ?? fetchNode(cache))
  if (!node) {
    throw new Error(
      `Croft needs Node 22.14 or newer, and this is ${process.versions.node}. Install Node 24 from nodejs.org.`,
    )
  }
  remember(node)
  return node
}

/** Notes the running Node for later runs on an older one, unless there is a choice already. */
export function rememberThisNode() {
  if (!chosenNode()) remember(process.execPath)
}

function chosenNode() {
  const path = fs.existsSync(choiceFile()) ? fs.readFileSync(choiceFile(), 'utf8') : undefined
  return path && fs.existsSync(path) ? path : undefined
}

function remember(node) {
  const staged = `${choiceFile()}.${process.pid}`
  try {
    fs.mkdirSync(dirname(choiceFile()), { recursive: true })
    fs.writeFileSync(staged, node)
    fs.renameSync(staged, choiceFile())
  } catch (error) {
    // The note only saves time, and a checkout may be read-only or in the middle of an install.
    if (!['EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'ENOENT'].includes(error.code)) throw error
  }
}

function cachedNode(cache) {
  return sources.map(({ folder, program }) => join(cache, folder, program)).find(works)
}

async function fetchNode(cache) {
  for (const { name, folder, program, isAtHand, fetch } of sources) {
    if (!isAtHand()) continue

    const target = join(cache, folder)
    say(`Node ${process.versions.node} is too old. Fetching Node 24 from ${name} into ${target}.`)
    fs.rmSync(target, { recursive: true, force: true })
    const status = await fetch(target).catch((error) => say(error.message))
    if (status === 0 && works(join(target, program))) return join(target, program)
  }
  return undefined
}

function works(node) {
  const { status, stdout } = spawnSync(node, ['--version'], { encoding: 'utf8' })
  return status === 0 && isNewEnough(stdout.trim())
}
