// While the build is as new as the sources, tests run its workers. One that runs from the sources
// spends a third of a second loading them, and the tests start hundreds.
import childProcess from 'node:child_process'
import { syncBuiltinESMExports } from 'node:module'
import { basename } from 'node:path'
import workerThreads from 'node:worker_threads'
import { isBuildCurrent } from '../../scripts/launcher/prepare.js'

function built(script) {
  const isSource = script instanceof URL && /\/main\/.*\.worker\.ts$/.test(script.pathname)
  if (!isSource) return script
  return new URL(`../../out/main/${basename(script.pathname, '.ts')}.js`, import.meta.url)
}

// A test process runs this again for each file.
if (workerThreads.Worker.name !== 'BuiltWorker' && isBuildCurrent()) {
  const { fork } = childProcess
  childProcess.fork = (script, ...more) => fork(built(script), ...more)
  workerThreads.Worker = class BuiltWorker extends workerThreads.Worker {
    constructor(script, options) {
      super(built(script), options)
    }
  }
  syncBuiltinESMExports()
}
