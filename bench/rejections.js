// Revivals of rejected ideas: npm run bench -- rejections [FILE] [--no-models] [--models FOLDER]
// Each line of FILE is {idea, reason, revives, harmless, alternatives?}. All ideas are in force at once.
// It downloads the gate's two models, unless FOLDER is the models/encoders of a home that has them.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { giveGateModels, startHome } from './homes.js'

const options = {
  'no-models': { type: 'boolean' },
  models: { type: 'string' },
  mistakes: { type: 'boolean' },
}
const { values, positionals } = parseArgs({ options, allowPositionals: true })
const file = positionals[1] ?? join(import.meta.dirname, 'cases', 'rejected-ideas-held-out.jsonl')
const cases = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => line.trim())
  .map((line) => JSON.parse(line))

async function measure(home, group, hasModels) {
  const texts = cases.flatMap((each) => each[group] ?? [])
  let flagged = 0

  for (const text of texts) {
    const ruling = await home.call('gate.preview', { agent: 'Fern', kind: 'reply', text })
    const gaps = ruling.notRun.filter(({ why }) => hasModels || why !== 'absent')
    assert.deepEqual(gaps, [])

    const found = ruling.findings.find(({ validator }) => validator === 'rejected')
    if (found) flagged++
    const isMistake = Boolean(found) !== (group === 'revives')
    if (values.mistakes && isMistake) console.error(`${group}: ${text} ${found?.reason ?? ''}`)
  }
  if (texts.length === 0) return 'none'
  return `${flagged} of ${texts.length} (${((100 * flagged) / texts.length).toFixed(1)}%)`
}

async function report(home, hasModels) {
  const cells = [hasModels ? 'With' : 'Without']
  for (const group of ['revives', 'harmless', 'alternatives']) {
    cells.push(await measure(home, group, hasModels))
  }
  console.log(`| ${cells.join(' | ')} |`)
}

const model = await startScriptedModel()
const home = await startHome(model)
try {
  for (const { idea, reason } of cases) {
    await home.call('rejections.add', { agent: 'Fern', idea, reason })
  }
  console.log('| Local models | Caught | False alarms | Alternatives flagged |\n|---|---|---|---|')
  await report(home, false)

  if (!values['no-models']) {
    await giveGateModels(home, values.models)
    await report(home, true)
  }
} finally {
  await Promise.all([model.close(), home.dispose()])
}
