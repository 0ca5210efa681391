import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { rememberThisNode } from './nodes.js'
import { runNpm, runTool, toStderr } from './processes.js'
import { inProject, isCheckout, projectRoot, say } from './project.js'
import { inTurn } from './take-turns.js'

const claims = inProject('out/.claims')
/** Written last, and holding the time at which the build began. */
const buildStamp = inProject('out/.built')
/** Left when native code would not compile, so that `npm run build` tries again. */
const unbuiltMark = inProject('node_modules/.croft-unbuilt')
const buildFolders = ['main', 'preload', 'renderer']
const buildFiles = ['electron.vite.config.ts', 'package.json', 'package-lock.json']

let hasRunScripts = false

export async function installIfNeeded({ development = true } = {}) {
  if (!isCheckout) return

  if (!isInstalled(development)) await inTurn(claims, () => isInstalled(development) || install())
  rememberThisNode()
}

export function build() {
  return inTurn(claims, async () => {
    if (!hasRunScripts && existsSync(unbuiltMark)) await runInstallScripts()
    await compile()
  })
}

export function buildIfMissing() {
  return buildUnless(() => existsSync(buildStamp))
}

export function buildIfChanged() {
  return buildUnless(isBuildCurrent)
}

export function isBuildCurrent() {
  return existsSync(buildStamp) && lastChange() < readJson(buildStamp)
}

/** Like `build`, but leaves a build that is current as it is. */
export function buildForTests() {
  return existsSync(unbuiltMark) ? build() : buildIfChanged()
}

async function buildUnless(isBuilt) {
  if (!isCheckout) return demandBuild()
  if (isBuilt()) return

  await installIfNeeded()
  await inTurn(claims, () => isBuilt() || compile())
}

function demandBuild() {
  if (existsSync(inProject('out/main/cli.js'))) return

  throw new Error(
    'This copy was never built, because npm packed it with its scripts off. Install it from git without --ignore-scripts, or from a tarball that plain npm pack made.',
  )
}

/** npm writes its own record of node_modules last, so an install that was cut short has none. */
function isInstalled(development) {
  const record = inProject('node_modules/.package-lock.json')
  if (!existsSync(record)) return false

  const installed = readJson(record).packages
  return Object.entries(readJson(inProject('package-lock.json')).packages)
    .filter(([path, { optional, dev }]) => path !== '' && !optional && (development || !dev))
    .every(([path, { version }]) => installed[path]?.version === version)
}

async function install() {
  say('Installing dependencies with npm.')
  const status = await runNpm(['ci', '--include=dev', '--include=optional', '--ignore-scripts'])
  if (status === 0) return runInstallScripts()

  rmSync(inProject('node_modules/.package-lock.json'), { force: true })
  throw new Error('The dependencies could not be installed. npm gave the cause above.')
}

/** Only the terminal needs one, so a machine without a compiler still gets the rest of Croft. */
async function runInstallScripts() {
  // An older npm knows nothing of `allowScripts`, so the allowed scripts are run by name.
  const { allowScripts = {} } = readJson(inProject('package.json'))
  const allowed = Object.keys(allowScripts).filter((name) => allowScripts[name])
  if (allowed.length === 0) return

  hasRunScripts = true
  writeFileSync(unbuiltMark, '')
  const status = await runNpm(['rebuild', ...allowed], projectRoot, localHeaders())
  letSpawnHelperRun()

  if (status === 0) rmSync(unbuiltMark)
  else {
    const remedy = 'Install Python, make and a C++ compiler, then run npm run build.'
    say(`${allowed.join(', ')} could not be built, so there will be no terminal. ${remedy}`)
  }
}

/** Or else node-gyp would download Node's headers, from a host that is not the registry. */
function localHeaders() {
  const prefix = dirname(dirname(process.execPath))
  // The npm package of Node keeps them one level down. Any Node's will do for a Node-API addon.
  const inPackage = join(prefix, `node_modules/node-${process.platform}-${process.arch}`)
  const folder = [process.env.npm_config_nodedir, prefix, inPackage, '/usr/local', '/usr'].find(
    (each) => each && existsSync(join(each, 'include/node/node_api.h')),
  )
  return folder ? { npm_config_nodedir: folder } : {}
}

/** node-pty starts every program on macOS through this one, and ships it without the execute bit. */
export function letSpawnHelperRun() {
  const helper = inProject(`node_modules/node-pty/prebuilds/darwin-${process.arch}/spawn-helper`)
  if (existsSync(helper)) chmodSync(helper, 0o755)
}

async function compile() {
  say('Building.')
  const began = Date.now()
  rmSync(buildStamp, { force: true })

  const options = { stdio: toStderr, env: { NODE_ENV: 'production' } }
  const status = await runTool('electron-vite', ['build', '--logLevel', 'warn'], options)
  if (status !== 0) throw new Error('The build failed. The cause is above.')
  writeFileSync(buildStamp, String(began))
}

function lastChange() {
  const withContents = (folder) =>
    ['', ...readdirSync(inProject(folder), { recursive: true })].map((path) => `${folder}/${path}`)
  const sources = [...buildFiles, ...buildFolders.flatMap(withContents)]
  return Math.max(...sources.map((path) => statSync(inProject(path)).mtimeMs))
}

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'))
}
