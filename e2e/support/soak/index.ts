// Kills a `croft serve` of its own amid work of every kind, and holds each restart to what it had said.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Croft, createCroft, type Served } from '../croft-process.ts'
import { failures, inDatabase } from '../damage.ts'
import { type Random, seeded } from '../random.ts'
import { startScriptedModel } from '../scripted-model.ts'
import { appends, imports, writes } from './memory.ts'
import { runs } from './runs.ts'
import { approvals, compactions, createModelScript, schedules, turns } from './talk.ts'

export interface Stage {
  /** Reaches whichever Croft is running. */
  call: Served['call']
  random: Random
  /** A word that has never been used. */
  newMark(): string
  folder: string
  /** Fern's. Her commands run unasked. */
  workspace: string
}

export interface Activity {
  /** Does one thing. It notes what it is about to ask for, and then what it was told. */
  step(): Promise<void>
  /** After a restart, with nothing else going on. Throws if anything is lost or was done twice. */
  check(isLast: boolean): Promise<void>
}

export interface SoakOptions {
  kills: number
  /** It settles what is done and when the kills come, but not how the processes interleave. */
  seed: number
  onKill?(count: number): void
}

const kinds = { writes, appends, turns, approvals, runs, imports, schedules, compactions }
const longestPauseMs = 60
const latestKillMs = 400

export async function soak({ kills, seed, onKill }: SoakOptions) {
  const croft = createCroft()
  const model = await startScriptedModel()
  const script = createModelScript()
  model.always((request) => {
    model.requests.length = 0
    return script(request)
  })

  try {
    let served = await croft.serve()
    const call = (method, input?) => served.call(method, input)
    const work = await setUp(call, croft, model.baseUrl, seed)
    const random = seeded(seed)
    let killsAtStart = 0

    for (let count = 1; count <= kills; count++) {
      try {
        await killAmid(served, work, random)
        if (random.chance(0.2)) {
          await killAtStart(croft, random)
          killsAtStart++
        }
        served = await croft.serve()
        for (const { activity } of work) await activity.check(count === kills)
        assert.deepEqual((await call('inbox.list')).items, [])
      } catch (cause) {
        throw new Error(`At kill ${count} of seed ${seed}: ${cause.message}`, { cause })
      }
      onKill?.(count)
    }

    assert.deepEqual(failures(await call('home.check')), [])
    const { vaults } = await call('vaults.footprint')
    await served.stop()
    inspectFiles(croft, vaults)
    return { killsAtStart, work: work.map(({ activity: _activity, ...counts }) => counts) }
  } finally {
    await Promise.all([croft.dispose(), model.close()])
  }
}

async function setUp(call, { folder }: Croft, baseUrl: string, seed: number) {
  await call('home.setUp', { name: 'Ada' })
  await call('providers.add', { name: 'Scripted', kind: 'openai-compatible', baseUrl, model: 'm' })
  const { workspace } = await call('agents.create', { name: 'Fern' })
  await call('agents.update', { agent: 'Fern', approvals: 'workspace' })

  let marks = 0
  const stage = { call, folder, workspace, newMark: () => `mark${++marks}x` }
  const work = []
  for (const [name, create] of Object.entries(kinds)) {
    const random = seeded(seed, name)
    work.push({ name, activity: await create({ ...stage, random }), done: 1, cutOff: 0 })
  }
  // So that even a short soak has something of each kind to lose.
  await Promise.all(work.map(({ activity }) => activity.step()))
  return work
}

/** The kill follows one kind's step, so that a busy machine gets as far as an idle one. */
async function killAmid(served: Served, work, random: Random): Promise<void> {
  const [awaited, delayMs] = [random.pick(work), random.below(latestKillMs)]
  const reached = Promise.withResolvers<void>()
  const pauses = seeded(random.below(2 ** 32))
  let isKilled = false

  async function keepGoing(each) {
    try {
      while (!isKilled) {
        await each.activity.step()
        each.done++
        if (each === awaited) reached.resolve()
        await sleep(pauses.below(longestPauseMs))
      }
    } catch (error) {
      // This is how fetch reports a lost connection. Anything else is an answer, and a wrong one.
      const isCutOff = isKilled && /^(fetch failed|terminated)$/.test(error.message)
      if (!isCutOff) throw new Error(`${each.name}: ${error.message}`, { cause: error })
      each.cutOff++
    }
  }

  const working = Promise.all(work.map(keepGoing))
  await Promise.race([working, reached.promise.then(() => sleep(delayMs))]).finally(() => {
    isKilled = true
  })
  assert.equal((await served.stop('SIGKILL')).signal, 'SIGKILL')
  await working
}

/** A start is killed too, from its first write to the database: while it mends what the last kill left. */
async function killAtStart(croft: Croft, random: Random): Promise<void> {
  const watcher = watch(croft.home)
  const starting = croft.start(['serve', '--port', '0', '--json'])
  const written = new Promise((resolve) => {
    watcher.on('change', (_type, name) => name === 'croft.db-wal' && resolve(name))
  })
  await Promise.race([written, starting.printed(/\n/)]).finally(() => watcher.close())
  await sleep(random.below(20))
  await starting.stop('SIGKILL')
}

function inspectFiles({ home }: Croft, vaults: { path: string }[]): void {
  for (const { path } of vaults) {
    const git = (...args) => execFileSync('git', args, { cwd: path, encoding: 'utf8' })
    assert.equal(git('fsck', '--strict', '--no-dangling', '--no-progress'), '')
    assert.equal(git('status', '--porcelain'), '')
  }
  inDatabase(join(home, 'croft.db'), (database) => {
    assert.equal(database.pragma('integrity_check', { simple: true }), 'ok')
    assert.deepEqual(database.pragma('foreign_key_check'), [])
  })
  const log = join(home, 'croft.log')
  assert.equal(existsSync(log) ? readFileSync(log, 'utf8') : '', '')
}
