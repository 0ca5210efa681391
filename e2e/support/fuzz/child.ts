// node child.ts FOLDER JSON
// Runs cases, and prints a line of JSON before each and after it.
import { writeSync } from 'node:fs'
import { join } from 'node:path'
import { homeAt } from '../../../main/base/home/index.ts'
import { CroftError, unwrap } from '../../../main/contract/index.ts'
import { openRuntime } from '../../../main/hosts/runtime/index.ts'
import { fakeMachine } from '../fake-machine.ts'
import { seeded } from '../random.ts'
import { targets } from './targets.ts'

const folder = process.argv[2]
const { seed, first, cases, longest, only, caps } = JSON.parse(process.argv[3])
const tell = (line) => writeSync(1, `${JSON.stringify(line)}\n`)

const runtime = await openRuntime({ home: homeAt(join(folder, 'home')), machine: fakeMachine() })
const call = async (method, input) => unwrap(await runtime.call(runtime.owner(), method, input))
await call('agents.create', { name: 'Fern' })

async function outcomeOf(target: string, number: number) {
  try {
    await targets[target]({ random: seeded(seed, target, number), number, longest, folder, call })
    return { outcome: 'read' }
  } catch (error) {
    if (error instanceof CroftError && error.code !== 'internal') return { outcome: 'refused' }
    return { outcome: 'fault', why: String(error.stack).split('\n', 4).join('\n').slice(0, 700) }
  }
}

function excessOf(seconds: number) {
  const megabytes = process.memoryUsage.rss() / 2 ** 20
  if (seconds > caps.seconds) return { outcome: 'fault', why: `It took ${seconds.toFixed(1)} s.` }
  if (megabytes > caps.residentMegabytes)
    return { outcome: 'fault', why: `It holds ${megabytes} MB.` }
}

for (const target of only ? [only] : Object.keys(targets)) {
  for (let number = first; number < first + cases; number++) {
    tell({ target, number })
    // The processor's time, which a busy machine does not stretch.
    const before = process.cpuUsage()
    const outcome = await outcomeOf(target, number)
    const { user, system } = process.cpuUsage(before)
    const seconds = (user + system) / 1e6
    tell({ target, number, seconds, ...(excessOf(seconds) ?? outcome) })
  }
}
await runtime.close()
