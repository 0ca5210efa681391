// The way in for every npm script: `node scripts/run.js TASK [ARGUMENT…]`.
import { launch } from './launcher/launch.js'
import { build, installIfNeeded } from './launcher/prepare.js'
import { endWithNpm, runNode, runTool } from './launcher/processes.js'
import { packageApp } from './tasks/package.js'
import { start } from './tasks/start.js'
import { test, testLong } from './tasks/test.js'

const afterBuild = (task) => async (args) => {
  await build()
  return task(args)
}

/** Each takes the remaining arguments, and may return an exit status. */
const tasks = {
  start,
  test,
  build,
  'test:long': testLong,
  'test:real': afterBuild((args) => runTool('vitest', ['run', '--project', 'real', ...args])),
  package: afterBuild(packageApp),
  bench: afterBuild((args) => runNode(['bench/run.js', ...args])),
}

endWithNpm()
await launch(async ([name, ...args]) => {
  if (!Object.hasOwn(tasks, name)) throw new Error(`Name a task: ${Object.keys(tasks).join(', ')}.`)

  await installIfNeeded()
  return tasks[name](args)
})
