// Croft beside its peers, in one run: npm run bench [-- --notes 10000]
// Needs Linux, git and ripgrep. Croft is the built `croft serve`, timed over HTTP.
import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { pathOf, word } from './corpus.js'
import { fillInBulk, startHome, writeNoteFile } from './homes.js'
import { git, ratioHeading, reportRatio, run, sideBySide } from './timing.js'

const others = [
  'built-in',
  'claims',
  'contradictions',
  'fence',
  'fuzz',
  'gate',
  'hybrid',
  'import',
  'inventory',
  'leaving',
  'load',
  'locomo',
  'long-conversation',
  'memory-server',
  'rejections',
  'senses',
  'soak',
  'terminal',
  'transcript',
  'wall',
  'workflows',
]
if (others.includes(process.argv[2])) {
  await import(`./${process.argv[2]}.js`)
  process.exit()
}

const { values } = parseArgs({ options: { notes: { type: 'string', default: '10000' } } })
const count = Number(values.notes)
let nextNote = count * 10

/** Git gets a copy of the same vault, packed as git would have packed it by now. */
function copyForGit(home) {
  const copy = join(home.folder, 'peer')
  cpSync(home.vault, copy, { recursive: true })
  git(copy, 'gc', '--quiet')
  git(copy, 'reset', '--quiet')
  run(copy, 'sync')
  return copy
}

function measureWrite(home, copy) {
  return sideBySide(100, [
    () => home.write(nextNote++),
    () => {
      writeNoteFile(copy, nextNote)
      git(copy, '-c', 'core.fsync=all', 'add', pathOf(nextNote++))
      git(copy, '-c', 'core.fsync=all', 'commit', '--quiet', '--message=Write')
    },
  ])
}

function measureHistory(home, copy) {
  return sideBySide(20, [
    async (round) => {
      const { entries } = await home.call('notes.history', {
        id: `soul://fern/${pathOf(round * 7)}`,
      })
      assert.equal(entries.length, 1)
    },
    (round) => assert.match(git(copy, 'log', '--', pathOf(round * 7)), /Create/),
  ])
}

function measureSearch(home, rankOf) {
  return sideBySide(60, [
    async (round) => {
      const { hits } = await home.call('notes.search', { query: word(rankOf(round)) })
      assert.ok(hits.length > 0)
    },
    (round) => run(home.vault, 'rg', '--no-ignore', '-i', '-w', '-l', word(rankOf(round)), '.'),
  ])
}

async function takeTurn(home) {
  const { id } = await home.call('conversations.create', { agent: 'Fern' })
  const start = performance.now()
  const { state } = await home.call('conversations.send', { id, text: 'Hello', wait: true })
  assert.equal(state, 'done')
  return performance.now() - start
}

const model = await startScriptedModel()
model.always('Hello.')
const homes = [await startHome(model), await startHome(model), await startHome(model)]
const [empty, full, tenfold] = homes

try {
  const versions = [process.version, run('.', 'git', '--version'), run('.', 'rg', '--version')]
  console.log(
    `${cpus().length} × ${cpus()[0].model}; ${versions.map((each) => each.split('\n')[0]).join('; ')}`,
  )
  console.error(`Writing ${count} notes, one commit each…`)
  for (let number = 0; number < count; number++) await full.write(number)
  const copy = copyForGit(full)

  console.log(`\n${ratioHeading}`)
  reportRatio('A durable write, against git add and commit', await measureWrite(full, copy), 0.5)
  reportRatio("One note's history, against git log", await measureHistory(full, copy), 0.1)
  // Ranks spread evenly on a log scale, as the words of the notes are.
  const spread = (round) => Math.floor((count / 2) ** ((round * 0.618) % 1))
  reportRatio('Keyword search, against ripgrep', await measureSearch(full, spread), 0.1)
  reportRatio(
    'The same, for words in nearly every note',
    await measureSearch(full, (round) => 1 + (round % 3)),
  )
  const turns = await sideBySide(100, [() => takeTurn(full), () => takeTurn(empty)])
  reportRatio("A turn's own overhead, against an empty home", turns, 2)
  const peak = full.peakMegabytes()
  reportRatio(
    'Start-up, against an empty home',
    await sideBySide(10, [() => full.restart(), () => empty.restart()]),
    2,
  )

  await fillInBulk(tenfold, count * 10)
  run('.', 'sync')
  for (const home of [tenfold, full]) {
    await home.restart()
    await home.call('vaults.status', { vault: 'fern' })
  }
  const writes = await sideBySide(200, [
    () => tenfold.write(nextNote++),
    () => full.write(nextNote++),
  ])
  reportRatio(`A write at ${count * 10} notes, against one at ${count}`, writes, 2)

  console.log(
    `\nPeak resident memory at ${count} notes: ${peak.toFixed(0)} MB (target: under 250).`,
  )
} finally {
  await Promise.all([model.close(), ...homes.map((home) => home.dispose())])
}
