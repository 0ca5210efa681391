// What sensing costs: npm run bench -- senses [--seconds 180]. Needs Linux.
import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { fakeMachine } from '../e2e/support/fake-machine.ts'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { homeAt } from '../main/base/home/index.ts'
import { unwrap } from '../main/contract/index.ts'
import { openRuntime } from '../main/hosts/runtime/index.ts'
import { startHome } from './homes.js'

const options = { seconds: { type: 'string', default: '180' } }
const seconds = Number(parseArgs({ options, allowPositionals: true }).values.seconds)
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`

/** Of the process, its threads and the programs that it has run, in hundredths of a second. */
function ticksOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')
  return fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0)
}

async function measureIdling() {
  const model = await startScriptedModel()
  const home = await startHome(model)
  try {
    const { pid } = JSON.parse(readFileSync(homeAt(home.root).address, 'utf8'))
    await sleep(20_000)
    const before = ticksOf(pid)
    await sleep(seconds * 1000)
    const percent = (ticksOf(pid) - before) / seconds

    const { sources } = await home.call('senses.sources', {})
    const live = sources.filter(({ health }) => health === 'live').map(({ name }) => name)
    assert.ok(live.length > 0)
    console.log(`All of an idle Croft: ${percent.toFixed(2)}% of one core (target: under 1%).`)
    console.log(`Live: ${live.join(', ')}.`)
  } finally {
    await Promise.all([model.close(), home.dispose()])
  }
}

/** The clock is moved by hand, so the hour takes seconds. */
async function measureFrames() {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  const [machine, folder] = [fakeMachine(), mkdtempSync(join(tmpdir(), 'croft-bench-'))]
  const home = homeAt(join(folder, 'home'))
  const runtime = await openRuntime({ home, machine, clock: { now: machine.now, sleep } })
  const call = async (method, input) => unwrap(await runtime.call(runtime.owner(), method, input))
  await call('senses.setPresence', { on: true })

  let squeezes = 0
  const started = process.cpuUsage()
  for (let tenth = 1; tenth <= 36_000; tenth++) {
    const level = tenth % 50 >= 45 ? 9000 : 0
    const frames = Array.from({ length: 10 }, (_, at) => Array(6).fill(100_000 + level + at))
    await machine.pass(100)
    squeezes += (await call('senses.frames', { source: 'phone', frames })).squeezes.length
    if (tenth % 6000 > 0) continue
    collect()
    const { heapUsed, rss } = process.memoryUsage()
    console.log(`Minute ${tenth / 600}: heap ${megabytes(heapUsed)}, resident ${megabytes(rss)}`)
  }
  const { user, system } = process.cpuUsage(started)
  await runtime.close()

  assert.equal(squeezes, 720)
  console.log(
    `The hour took ${((user + system) / 1e6).toFixed(1)} s of CPU, with ${squeezes} squeezes.`,
  )
  console.log(`The database holds ${megabytes(statSync(home.database).size)}.`)
  rmSync(folder, { recursive: true })
}

await measureFrames()
await measureIdling()
