// A conversation of 2,000 turns in a window of 8,000 tokens: npm run bench -- long-conversation
import assert from 'node:assert/strict'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { textOf } from './corpus.js'
import { startHome } from './homes.js'
import { ratioHeading, reportRatio, sideBySide } from './timing.js'

const [window, turns] = [8000, 2000]
const rule = 'Never book anything on a Tuesday.'
const model = await startScriptedModel()
const home = await startHome(model)
let [largest, mustCarry] = [0, false]

/** As a server would: three and a half characters to a token, and no call without its result. */
model.always(({ body, system }) => {
  const { messages, tools } = body
  const tokens = JSON.stringify([messages, tools]).length / 3.5
  largest = Math.max(largest, tokens)
  assert.ok(tokens <= window, 'It overflowed.')
  assert.deepEqual(
    messages.flatMap((message) => message.tool_calls?.map(({ id }) => id) ?? []),
    messages.flatMap((message) => message.tool_call_id ?? []),
  )
  assert.ok(!mustCarry || system.includes(rule), 'The rule is gone.')
  model.requests.length = 0

  const wantsCall =
    messages.at(-1).role === 'user' && JSON.stringify(messages.at(-1)).includes('Look')
  return wantsCall
    ? { calls: [{ name: 'soul_vault', input: { action: 'list' } }] }
    : 'Very well, that is noted.'
})

let said = 0
async function say(id, lead = '') {
  const text = lead + textOf(said++).slice(-160)
  const start = performance.now()
  const { state, error } = await home.call('conversations.send', { id, text, wait: true })
  assert.equal(state, 'done', error?.message)
  return performance.now() - start
}

async function talk(count, onTurn = () => {}) {
  const { id } = await home.call('conversations.create', { agent: 'Fern' })
  for (let turn = 1; turn < count; turn++) {
    await onTurn(turn)
    await say(id, turn % 7 === 0 ? 'Look it up. ' : '')
  }
  return id
}

try {
  const [provider] = (await home.call('providers.list', {})).providers
  await home.call('providers.update', { id: provider.id, contextWindow: window })
  const long = await talk(turns, async (turn) => {
    if (turn !== 50) return
    await home.call('decisions.add', { agent: 'Fern', text: rule })
    mustCarry = true
  })

  // Each short conversation gives one sample of a twentieth turn.
  const [rounds, shorts] = [30, []]
  for (let count = 0; count < rounds + 5; count++) shorts.push(await talk(20))
  await home.call('index.settle', {})
  const times = await sideBySide(rounds, [() => say(long), () => say(shorts.pop())], { warmUps: 5 })

  console.log(ratioHeading)
  reportRatio("Turn 2,000's own overhead, against turn 20's", times, 2)
  console.log(
    `\nThe largest request was about ${Math.round(largest)} tokens. Each kept its calls with their results, and the rule.`,
  )
} finally {
  await Promise.all([model.close(), home.dispose()])
}
