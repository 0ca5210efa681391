// npm run bench -- claims
// Lists 100 claims over HTTP, with 10,000 pieces of evidence and with 100,000.
import assert from 'node:assert/strict'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { homeAt } from '../main/base/home/index.ts'
import { openStore } from '../main/base/store/index.ts'
import { createEvidenceWriter } from '../main/work/claims/book/evidence-writer.ts'
import { startHome } from './homes.js'
import { sideBySide } from './timing.js'

const claimCount = 100
const sizes = [10_000, 100_000]
const target = 2
const earlierVersion = { hash: 'earlier', number: 0 }

/** Each says where the nth piece of a claim's evidence comes from, and what the claim then is. */
const shapes = [
  {
    label: 'Many runs',
    status: 'supported',
    piece: (nth) => ({ occasion: `run-${nth}`, supports: nth % 10 !== 0 }),
  },
  {
    label: 'Two huge foreach runs, the first item of each refuting',
    status: 'refuted',
    piece: (nth, all) => ({
      occasion: `run-${Math.floor((2 * nth) / all)}`,
      path: `each[${nth}]/say`,
      supports: nth % (all / 2) !== 0,
    }),
  },
  {
    label: 'Only the oldest run is of the active version',
    status: 'supported',
    piece: (nth) => ({ occasion: `run-${nth}`, supports: nth === 0, isEarlier: nth > 0 }),
  },
]

async function publish(home, name) {
  const claims = Array.from({ length: claimCount }, (_, number) => ({
    text: `Claim ${number}`,
    checks: [{ type: 'exec', config: { command: ['true'] } }],
  }))
  const steps = [{ id: 'say', type: 'log', config: { message: 'hello' } }]
  await home.call('workflows.publish', { yaml: JSON.stringify({ name, steps }), claims })
}

/** Through the writer that the verifier uses, but in one transaction and with no check run. */
async function fill(home, subject, size, { piece }) {
  await publish(home, subject.name)
  const { claims, version } = await home.call('claims.list', subject)
  const each = size / claimCount

  await home.restart(() => {
    const store = openStore(homeAt(home.root))
    const writer = createEvidenceWriter(store, { soon() {} })
    store.transaction(() => {
      for (let nth = 0; nth < each; nth++) {
        const { occasion, path = '', supports, isEarlier } = piece(nth, each)
        const about = { subject, occasion, path, runId: occasion, at: nth, order: 0 }
        const seen = { ...about, version: isEarlier ? earlierVersion : version, replayed: false }
        const finding = { supports, basis: 'observed', content: 'x'.repeat(200), instrument: '' }
        for (const { id, checks } of claims) writer.found(id, checks[0].id, seen, finding)
      }
    })
    assert.equal(store.one('SELECT count(*) AS count FROM evidence').count, size)
    store.close()
  })
}

async function measure(model, shape) {
  const subject = { kind: 'workflow', name: 'listed' }
  const homes = [await startHome(model), await startHome(model)]
  const list = (home) => async () => {
    const { claims } = await home.call('claims.list', subject)
    assert.equal(claims.filter(({ status }) => status === shape.status).length, claimCount)
  }

  try {
    for (const [index, home] of homes.entries()) await fill(home, subject, sizes[index], shape)
    return await sideBySide(60, homes.map(list))
  } finally {
    await Promise.all(homes.map((home) => home.dispose()))
  }
}

const model = await startScriptedModel()
try {
  console.log(`| Evidence | ${sizes.join(' | ')} | Ratio | Target |\n|---|---|---|---|---|`)
  for (const shape of shapes) {
    const times = await measure(model, shape)
    const ratio = times[1] / times[0]
    const verdict = `${target}× ${ratio <= target ? 'met' : 'MISSED'}`
    const cells = [...times.map((time) => `${time.toFixed(1)} ms`), `${ratio.toFixed(2)}×`]
    console.log(`| ${[shape.label, ...cells, verdict].join(' | ')} |`)
  }
} finally {
  await model.close()
}
