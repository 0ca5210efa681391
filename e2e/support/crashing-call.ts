// node crashing-call.ts HOME STEP METHOD JSON
// Makes one call, and dies by SIGKILL at that step of it. Prints each step as it is reached.
import { writeSync } from 'node:fs'
import { flushCompileCache } from 'node:module'
import { homeAt } from '../../main/base/home/index.ts'
import { unwrap } from '../../main/contract/index.ts'
import { openRuntime } from '../../main/hosts/runtime/index.ts'
import { interceptDiskSteps } from './disk-steps.ts'

const [folder, fatalStep, method, input] = process.argv.slice(2)
const runtime = await openRuntime({ home: homeAt(folder) })
// Node saves what it compiled as it exits, which a killed process never does.
flushCompileCache()

let count = 0
function reach(step) {
  writeSync(1, `${step}\n`)
  if (++count === Number(fatalStep)) process.kill(process.pid, 'SIGKILL')
}

// Objects are written side by side, and any one of them stands for all.
const objectSteps = new Set()
interceptDiskSteps((step) => {
  const kind = step.replace(/objects[\\/].*/, 'objects')
  if (objectSteps.has(kind)) return
  if (kind !== step) objectSteps.add(kind)
  reach(step)
})

unwrap(await runtime.call(runtime.owner(), method, JSON.parse(input)))
reach('acknowledged')
await runtime.close()
