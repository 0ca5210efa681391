// Everything under scripts/ must run on Node 20, and before any dependency is installed.
import module from 'node:module'
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import { setFlagsFromString } from 'node:v8'
import { agentsOwnCroft, findNode, isNewEnough } from './nodes.js'
import { dieWithLauncher, runTied } from './processes.js'
import { inNotes, inProject, say } from './project.js'

/** Runs the task on a Node that Croft supports: this one, or else another that runs this script again. */
export async function launch(task) {
  dieWithLauncher()
  try {
    const status = isNewEnough(process.versions.node)
      ? await task(process.argv.slice(2))
      : await runOnNewerNode()
    if (status !== undefined) process.exitCode = status
  } catch (error) {
    say(error.message)
    process.exitCode = 1
  }
}

async function runOnNewerNode() {
  const [script, ...args] = process.argv.slice(1)
  const croft = basename(script).startsWith('croft') && agentsOwnCroft()
  return croft ? runTied(croft, args) : runTied(await findNode(), [script, ...args])
}

/** Hands this process over to the built `croft` command, which sets the exit status itself. */
export async function runCommandLine(args) {
  const entry = inProject('out/main/cli.js')
  process.argv = [process.execPath, entry, ...args]
  // Merely loading the command would grow V8's young generation by 24 MB, which a server then keeps.
  if (args[0] === 'serve') setFlagsFromString('--semi-space-growth-factor=1')
  module.enableCompileCache(inNotes('compiled'))
  await import(pathToFileURL(entry).href)
}
