// The gate's speed: npm run bench -- gate [--entries 1000] [--rounds 40] [--models FOLDER]
// It downloads the gate's two models, unless FOLDER is the models/encoders of a home that has them.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { entryAt, mostEntries, replyAt } from './decided.js'
import { giveGateModels, startHome } from './homes.js'
import { ratioHeading, reportRatio, sideBySide } from './timing.js'

const options = {
  entries: { type: 'string', default: '1000' },
  rounds: { type: 'string', default: '40' },
  models: { type: 'string' },
}
const { values } = parseArgs({ options, allowPositionals: true })
const [few, rounds] = [Number(values.entries), Number(values.rounds)]
const many = few * 10
assert.ok(few >= 20 && many <= mostEntries, `--entries takes 20 to ${mostEntries / 10}`)

async function fill(home, count) {
  console.error(`Adding ${count} entries…`)
  for (let number = 0; number < count; number++) {
    const [method, input] = entryAt(number)
    await home.call(method, { agent: 'Fern', ...input })
  }
  await settle(home)
}

const settle = async (home) => assert.deepEqual(await home.call('index.settle', {}), { left: [] })

/** A home for each reply that a check left partly unread, which flatters its time. */
const cutShort = []

/** Each call has a reply that its home has never seen, and must catch the wrong fact in it. */
function checking(home, firstSeed, hasModels) {
  return async (round) => {
    const text = replyAt(firstSeed + round, few)
    const start = performance.now()
    const { findings, notRun } = await home.call('gate.preview', {
      agent: 'Fern',
      kind: 'reply',
      text,
    })
    const elapsed = performance.now() - start

    assert.ok(
      findings.some(({ quote }) => quote?.includes('keeps its logs')),
      text,
    )
    assert.deepEqual(
      notRun.filter(({ why }) => why === 'failed' || (hasModels && why === 'absent')),
      [],
    )
    if (notRun.some(({ why }) => why === 'undecided')) cutShort.push(home)
    return elapsed
  }
}

const model = await startScriptedModel()
const [small, large] = [await startHome(model), await startHome(model)]
const atBothSizes = (firstSeed, hasModels) =>
  sideBySide(
    rounds,
    [large, small].map((home) => checking(home, firstSeed, hasModels)),
  )

try {
  await fill(small, few)
  await fill(large, many)
  const checks = checking(small, 0, false)
  const againstWrite = await sideBySide(rounds, [checks, small.write], { warmUps: 20 })
  const withoutModels = await atBothSizes(1000, false)

  console.error('Making a vector for each entry…')
  await giveGateModels(small, values.models)
  await giveGateModels(large, join(small.root, 'models', 'encoders'))
  const withModels = await atBothSizes(2000, true)

  console.log(ratioHeading)
  reportRatio(`Deterministic checks at ${few} entries, against one note write`, againstWrite, 1)
  reportRatio(`Deterministic checks at ${many} entries, against ${few}`, withoutModels)
  reportRatio(`All local checks at ${many} entries, against ${few}`, withModels, 2)
  const [atMany, atFew] = [large, small].map((home) => cutShort.filter((it) => it === home).length)
  console.log(
    `\nReplies left partly undecided, warm-ups included: ${atMany} at ${many} entries, ${atFew} at ${few}.`,
  )
} finally {
  await Promise.all([model.close(), small.dispose(), large.dispose()])
}
