// How often search finds the right sitting of a dialogue: npm run bench -- locomo FILE [--keywords]
// It downloads the recall models, unless --keywords is given.
import assert from 'node:assert/strict'
import { parseArgs } from 'node:util'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { readDialogues } from './dialogues.js'
import { startHome } from './homes.js'
import { median } from './timing.js'

const options = { keywords: { type: 'boolean' } }
const { values, positionals } = parseArgs({ options, allowPositionals: true })
const dialogues = readDialogues(positionals[1])
const model = await startScriptedModel()
const home = await startHome(model)

async function store({ sittings }, index) {
  const { vault } = await home.call('agents.create', { name: `Dialogue ${index + 1}` })
  for (const { number, date, lines } of sittings) {
    const text = [date, '', ...lines, ''].join('\n')
    await home.call('notes.write', { id: `soul://${vault}/memory/sitting-${number}.md`, text })
  }
  return vault
}

async function measure(title, vaults, settings) {
  const [ranks, times] = [[], []]
  for (const [index, { questions }] of dialogues.entries()) {
    for (const { question, sittings } of questions) {
      const input = { query: question, vault: vaults[index], limit: 5, ...settings }
      const start = performance.now()
      const { hits, mode } = await home.call('notes.search', input)
      times.push(performance.now() - start)
      assert.equal(mode, settings.mode)
      ranks.push(hits.findIndex(({ id }) => sittings.includes(Number(/-(\d+)\.md$/.exec(id)?.[1]))))
    }
  }
  const within = (count) => ranks.filter((rank) => rank >= 0 && rank < count).length / ranks.length
  const shares = [1, 5].map((count) => `${(100 * within(count)).toFixed(1)}%`)
  console.log(
    `| ${[title, ranks.length, ...shares, `${median(times).toFixed(1)} ms`].join(' | ')} |`,
  )
}

try {
  const vaults = []
  for (const [index, dialogue] of dialogues.entries()) vaults.push(await store(dialogue, index))

  console.log('| Search | Questions | hit@1 | hit@5 | Median time |\n|---|---|---|---|---|')
  await measure('Keywords and dates', vaults, { mode: 'keyword' })
  if (!values.keywords) {
    await home.call('models.install', { role: 'embedding', wait: true })
    assert.deepEqual(await home.call('index.settle', {}), { left: [] })
    await measure('With meaning', vaults, { mode: 'hybrid', rerank: false })
    await measure('With meaning, reranked (the default)', vaults, { mode: 'hybrid' })
  }
} finally {
  await Promise.all([model.close(), home.dispose()])
}
