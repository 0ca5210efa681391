// Hybrid search at 100,000 passages beside ripgrep: npm run bench -- hybrid FILE [--passages 100000]
// The notes are lines of LoCoMo drawn at random, and the queries are its questions. It downloads
// the recall models and embeds every passage, which takes most of the time.
import assert from 'node:assert/strict'
import { parseArgs } from 'node:util'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { linesIn, packed } from '../main/records/recall/indexing/passages.ts'
import { queryOf } from '../main/records/recall/words.ts'
import { randomFrom } from './corpus.js'
import { readDialogues } from './dialogues.js'
import { fillInBulk, startHome } from './homes.js'
import { ratioHeading, reportRatio, run, sideBySide } from './timing.js'

const options = { passages: { type: 'string', default: '100000' } }
const { values, positionals } = parseArgs({ options, allowPositionals: true })
const dialogues = readDialogues(positionals[1])
const lines = dialogues.flatMap(({ sittings }) => sittings.flatMap((sitting) => sitting.lines))
const questions = dialogues.flatMap((each) => each.questions.map(({ question }) => question))
const linesPerNote = 10

function textOf(number) {
  const random = randomFrom(number)
  const drawn = Array.from(
    { length: linesPerNote },
    () => lines[Math.floor(random() * lines.length)],
  )
  return `${drawn.join('\n')}\n`
}

function notesFor(passages) {
  let count = 0
  for (let left = passages; left > 0; count++) {
    left -= packed(linesIn(textOf(count)).map((text) => ({ text }))).length
  }
  return count
}

const model = await startScriptedModel()
const home = await startHome(model)
const questionAt = (round) => questions[(round * 37) % questions.length]

function measure(settings) {
  const jobs = [
    async (round) => {
      const { hits, mode } = await home.call('notes.search', {
        query: questionAt(round),
        ...settings,
      })
      assert.deepEqual([hits.length, mode], [10, settings.mode])
    },
    (round) => {
      const words = queryOf(questionAt(round), false).terms.flatMap(({ word }) => ['-e', word])
      run(home.vault, 'rg', '--no-ignore', '-i', '-F', '-l', ...words, '.')
    },
  ]
  return sideBySide(100, jobs, { warmUps: 10 })
}

try {
  await fillInBulk(home, notesFor(Number(values.passages)), textOf)
  await home.call('models.install', { role: 'embedding', wait: true })

  const start = performance.now()
  let status
  do {
    await new Promise((resolve) => setTimeout(resolve, 10_000))
    status = await home.call('index.status', {})
    assert.deepEqual(status.problems, [])
    console.error(`${status.unembedded} passages to go…`)
  } while (status.unembedded > 0)
  const perSecond = (1000 * status.passages) / (performance.now() - start)
  console.log(
    `${status.passages} passages in ${status.notes} notes, ${perSecond.toFixed(0)} embedded a second`,
  )

  console.log(`\n${ratioHeading}`)
  reportRatio(
    'Hybrid search, before reranking',
    await measure({ mode: 'hybrid', rerank: false }),
    0.2,
  )
  reportRatio('The same, reranked', await measure({ mode: 'hybrid' }))
  reportRatio('Keywords alone', await measure({ mode: 'keyword' }))
} finally {
  await Promise.all([model.close(), home.dispose()])
}
