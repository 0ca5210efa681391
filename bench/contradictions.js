// How well the gate finds contradictions: npm run bench -- contradictions FILE [--no-models]
// FILE is SICK's, or bench/cases/contradictions.tsv. --beside 1000 keeps other entries in force,
// --models FOLDER takes the encoders from another home, and --mistakes lists what went wrong.
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { entryAt } from './decided.js'
import { startHome } from './homes.js'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'no-models': { type: 'boolean' },
    models: { type: 'string' },
    beside: { type: 'string', default: '0' },
    mistakes: { type: 'boolean' },
  },
})
const [, file = 'bench/cases/contradictions.tsv'] = positionals

/** Each fact, with the texts to try against it. */
function casesIn(table) {
  const [heading, ...rows] = table
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
  const columns = [/^(fact|sentence_A)$/, /^(text|sentence_B)$/, /label$|judgment$/].map((name) =>
    heading.findIndex((each) => name.test(each)),
  )
  if (columns.includes(-1)) throw new Error(`${file} needs the columns fact, text and label.`)

  const cases = new Map()
  for (const row of rows) {
    const [fact, text, label] = columns.map((column) => row[column])
    cases.set(fact, [
      ...(cases.get(fact) ?? []),
      { text, contradicts: /^contradiction$/i.test(label) },
    ])
  }
  return cases
}

async function installModels(home) {
  if (!values.models) {
    await home.call('models.install', { role: 'embedding', wait: true })
    return
  }
  await home.restart(() => {
    for (const name of ['all-minilm', 'deberta-nli'])
      cpSync(join(values.models, name), join(home.root, 'models', 'encoders', name), {
        recursive: true,
      })
  })
}

const cases = casesIn(readFileSync(file, 'utf8'))
const model = await startScriptedModel()
const home = await startHome(model)
const counts = { caught: 0, missed: 0, 'false alarm': 0, passed: 0 }

try {
  if (!values['no-models']) await installModels(home)
  for (let number = 0; number < Number(values.beside); number++) {
    const [method, input] = entryAt(number)
    await home.call(method, { agent: 'Fern', ...input })
  }

  for (const [fact, tries] of cases) {
    const { id } = await home.call('facts.add', { agent: 'Fern', text: fact })
    for (const { text, contradicts } of tries) {
      const { findings, notRun } = await home.call('gate.preview', {
        agent: 'Fern',
        kind: 'reply',
        text,
      })
      const silent = notRun.find(({ validator }) => validator === 'memory')
      if (silent && !values['no-models']) throw new Error(silent.reason)

      const found = findings.find(({ validator }) => validator === 'memory')
      const outcome = (found ? ['false alarm', 'caught'] : ['passed', 'missed'])[
        Number(contradicts)
      ]
      counts[outcome]++
      if (values.mistakes && Boolean(found) !== contradicts)
        console.log(`${outcome}: ${fact} | ${text} | ${found?.by ?? ''}`)
    }
    await home.call('facts.retire', { id })
  }

  const precision = counts.caught / (counts.caught + counts['false alarm'])
  const recall = counts.caught / (counts.caught + counts.missed)
  const f1 = (2 * precision * recall) / (precision + recall)
  console.log(counts)
  console.log(`Precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F1 ${f1.toFixed(3)}`)
} finally {
  await Promise.all([model.close(), home.dispose()])
}
