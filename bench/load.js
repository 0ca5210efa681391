// A large household at its busiest: npm run bench -- load [--minutes 30] [--home FOLDER] [--profile FOLDER]
// --home keeps the big home, and uses it again if it is there. --profile is where V8's profiles go. Needs Linux.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { loadavg } from 'node:os'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { createCroft } from '../e2e/support/croft-process.ts'
import { buildBigHome, longTitle, people, serveHome, signIn } from './big-home.js'
import { sentenceOf, textOf, word } from './corpus.js'
import { startPacedModel } from './paced-model.js'
import { eventsIn, median } from './timing.js'

const { values } = parseArgs({
  args: process.argv.slice(3),
  options: {
    minutes: { type: 'string', default: '30' },
    home: { type: 'string' },
    profile: { type: 'string' },
  },
})
const runMs = Number(values.minutes) * 60_000
assert.ok(runMs > 0, '--minutes takes a number above zero.')

const periods = 10
const turnsEach = 8
const lookEveryMs = 1000
const [times, errors, samples] = [new Map(), new Map(), []]
const ending = new AbortController()
// Unlike any earlier run's, so that a home that is used again gets new notes.
let seed = Math.floor(Date.now() / 1000)
let deltas = 0

const spread = (round) => word(Math.floor(20_000 ** ((round * 0.618) % 1)))

/** What an open window asks for, by its name in the report. */
const reads = {
  'Conversation list': () => ['conversations.list', { limit: 12 }],
  'Conversation search': (round) => ['conversations.list', { query: spread(round), limit: 12 }],
  'Conversation search, no match': (round) => [
    'conversations.list',
    { query: `quince ${round}`, limit: 12 },
  ],
  'Today: learned': () => ['today.learned', {}],
  'Today: to-dos': () => ['todos.list', {}],
  'Today: schedules': () => ['schedules.list', {}],
  Inbox: () => ['inbox.list', { limit: 20 }],
  'Note search': (round) => ['notes.search', { query: spread(round) }],
  'Palette search': (round) => ['recall.search', { query: spread(round), prefix: true }],
  Atmosphere: (_, agent) => ['atmosphere.read', { agent }],
}

/** What the window asks again when an event outdates it. */
const outdatedByTurns = ['Conversation list', 'Today: learned', 'Today: schedules', 'Atmosphere']

/** Asked to remember, it writes a note and then says so, which the gate holds against the record. */
function replyTo({ messages }) {
  const last = messages.at(-1)
  if (last.role === 'user' && JSON.stringify(last).includes('Remember')) {
    const input = { action: 'write', note: `learned/${++seed}.md`, text: textOf(seed) }
    return { calls: [{ id: `call_${seed}`, name: 'soul_vault', input }] }
  }
  const lead = last.role === 'tool' ? 'I saved that to memory. ' : ''
  return { text: lead + Array.from({ length: 20 }, () => `${sentenceOf(++seed, 15)}.`).join(' ') }
}

async function recorded(name, work) {
  const start = performance.now()
  try {
    await work()
    if (!times.has(name)) times.set(name, [])
    times.get(name).push(performance.now() - start)
  } catch (error) {
    const what = `${name}: ${error.message}`
    if (!errors.has(what)) console.error(what)
    errors.set(what, (errors.get(what) ?? 0) + 1)
    await setTimeout(lookEveryMs)
  }
}

function read(person, name, round) {
  return recorded(name, () => person.call(...reads[name](round, person.agents[0])))
}

/** Takes turns without a pause: in the given conversation, or else in a new one after every few. */
async function talk(person, agents, given) {
  let id = given
  for (let turn = 0; !ending.signal.aborted; turn++) {
    await recorded(given ? 'A turn after 10,000 messages' : 'A turn', async () => {
      const agent = agents[Math.floor(turn / turnsEach) % agents.length]
      if (!given && turn % turnsEach === 0)
        ({ id } = await person.call('conversations.create', { agent }))
      const text = `${++seed % 3 === 0 ? 'Remember ' : ''}${sentenceOf(seed, 20)}`
      const { state, error } = await person.call('conversations.send', { id, text, wait: true })
      assert.equal(state, 'done', error?.message)
    })
  }
}

async function browse(person) {
  const names = Object.keys(reads)
  for (let round = 0; !ending.signal.aborted; round++) {
    await read(person, names[round % names.length], round)
    await setTimeout(lookEveryMs)
  }
}

async function listen(served, person) {
  const headers = { Authorization: `Bearer ${person.token}` }
  const stream = await fetch(`${served.url}/api/events`, { headers, signal: ending.signal })
  try {
    for await (const { type } of eventsIn(stream)) {
      if (type === 'turn.delta') deltas++
      if (type === 'turn.changed')
        await Promise.all(outdatedByTurns.map((name) => read(person, name)))
    }
    throw new Error(`${person.name}'s event stream ended.`)
  } catch (error) {
    if (!ending.signal.aborted) throw error
  }
}

async function connectModel(served, baseUrl) {
  const [known] = (await served.call('providers.list', {})).providers
  if (known) return served.call('providers.update', { id: known.id, baseUrl })
  const provider = {
    name: 'Paced',
    kind: 'openai-compatible',
    model: 'paced',
    contextWindow: 128_000,
  }
  return served.call('providers.add', { ...provider, baseUrl })
}

/** Each read alone, for the person with the most, by the processor time of Croft's main thread. */
async function reportCosts(served, person) {
  const spentMs = () =>
    Number.parseInt(readFileSync(`/proc/${served.child.pid}/schedstat`, 'utf8')) / 1e6
  console.log('| Alone | Main thread: median, most | Answered in: median |\n|---|---|---|')
  for (const [name, input] of Object.entries(reads)) {
    const [costs, waits] = [[], []]
    for (let round = 0; round < 9; round++) {
      const [spent, start] = [spentMs(), performance.now()]
      await person.call(...input(round, person.agents[0]))
      waits.push(performance.now() - start)
      costs.push(spentMs() - spent)
    }
    const cost = `${median(costs).toFixed(1)}, ${Math.max(...costs).toFixed(1)} ms`
    console.log(`| ${name} | ${cost} | ${median(waits).toFixed(1)} ms |`)
  }
}

function reportSample(sample) {
  if (ending.signal.aborted) return
  const { rss, heapUsed, handles, busy, stalls, longestWait } = sample
  const over = (limit) => stalls.filter((stall) => stall > limit).length
  const cells = [
    ((samples.push(sample) * runMs) / periods / 60_000).toFixed(1),
    ...[rss, heapUsed].map((bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`),
    handles,
    `${(busy * 100).toFixed(0)}%`,
    `${over(50)}, ${over(100)}`,
    stalls.length > 0 ? `${Math.max(...stalls).toFixed(0)} ms` : 'under 20 ms',
    `${longestWait.toFixed(0)} ms`,
    loadavg()[0].toFixed(1),
  ]
  console.log(`| ${cells.join(' | ')} |`)
  if (samples.length === periods) ending.abort()
}

function reportCalls() {
  console.log('\n| Under load | Count | Median | 99th percentile |\n|---|---|---|---|')
  for (const [name, all] of times) {
    const high = all.toSorted((a, b) => a - b)[Math.floor(all.length * 0.99)]
    console.log(
      `| ${name} | ${all.length} | ${median(all).toFixed(0)} ms | ${high.toFixed(0)} ms |`,
    )
  }
  console.log(`\n${deltas} pieces of replies reached the windows. Kinds of error: ${errors.size}.`)
  for (const [what, count] of errors) console.log(`${count} × ${what}`)
}

function probing() {
  const flags = ['--expose-gc', `--import=${import.meta.resolve('./load-probe.js')}`]
  if (values.profile) flags.push('--cpu-prof', `--cpu-prof-dir="${resolve(values.profile)}"`)
  return { NODE_OPTIONS: flags.join(' '), PROBE_PERIOD_MS: String(runMs / periods) }
}

async function underLoad(served, household) {
  const [first] = household
  const [long] = (await first.call('conversations.list', { query: longTitle, limit: 1 }))
    .conversations

  console.log(
    '\n| Minute | Resident | Live heap | Handles | Main thread busy | Stalls over 50, 100 ms | Longest | By the clock | Load average |',
  )
  console.log(`${'|---'.repeat(9)}|`)
  served.child.kill('SIGUSR2')
  createInterface(served.child.stderr).on('line', (line) =>
    line.startsWith('probe ') ? reportSample(JSON.parse(line.slice(6))) : console.error(line),
  )
  void served.ended.then(() => ending.abort())

  await Promise.all(
    household.flatMap((person) => [
      talk(person, person.agents.slice(0, 2)),
      talk(person, person.agents.slice(2), person === first ? long.id : undefined),
      browse(person),
      listen(served, person),
    ]),
  )
  assert.equal(samples.length, periods, 'Croft ended before the run did.')
}

const croft = createCroft()
const model = await startPacedModel(replyTo)
try {
  const root = values.home ? resolve(values.home) : croft.home
  if (!existsSync(root)) await buildBigHome(croft, root)

  const served = await serveHome(croft, root, probing())
  await connectModel(served, model.baseUrl)
  const household = await Promise.all(
    people.map(async (person) => ({ ...person, ...(await signIn(served, person.name)) })),
  )
  await served.call('index.settle', {})

  await underLoad(served, household)
  reportCalls()
  console.log()
  await reportCosts(served, household[0])
  await served.stop()
  if (errors.size > 0) process.exitCode = 1
} finally {
  model.close()
  await croft.dispose()
}
