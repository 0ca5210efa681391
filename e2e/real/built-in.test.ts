import { readFileSync } from 'node:fs'
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { openBuiltIn } from '../support/built-in-layer.ts'
import { createCroft } from '../support/croft-process.ts'
import { enginesOf, isRunning } from '../support/engine-processes.ts'
import { followEvents } from '../support/event-log.ts'
import { startScriptedHub } from '../support/scripted-hub.ts'
import { smallGguf } from './small-gguf.ts'

const firstRunMs = 30 * 60_000
const slowCpu = { timeout: 10 * 60_000 }
/** Repeatable replies. A second thread makes a busy machine many times slower. */
const settings = { CROFT_MODEL_TEMPERATURE: '0', CROFT_MODEL_THREADS: '1' }
const story = 'Write a long story about a lighthouse.'

let gguf

beforeAll(async () => {
  gguf = await smallGguf()
}, firstRunMs)

const textOf = (parts) => parts.map(({ text }) => text).join('')
const user = (text) => ({ role: 'user', blocks: [{ type: 'text', text }] })

describe('through croft serve', slowCpu, () => {
  /** Serves an empty home, lets `connect` give it a model, and opens a conversation with Ada. */
  async function meetAda(connect, environment = {}) {
    const croft = createCroft()
    onTestFinished(() => croft.dispose())
    Object.assign(croft.env, settings, environment)

    const served = await croft.serve()
    const log = await followEvents(served)
    await served.call('home.setUp', { name: 'Robin' })
    const connected = await connect(served)
    await served.call('agents.create', { name: 'Ada' })
    const { id } = await served.call('conversations.create', { agent: 'Ada' })
    const { pid } = JSON.parse(readFileSync(`${croft.home}/running.json`, 'utf8'))

    /** In a conversation of its own, or so small a model would go on with an earlier story. */
    async function say(text) {
      const { id } = await served.call('conversations.create', { agent: 'Ada' })
      const outcome = await served.call('conversations.send', { id, text, wait: true })
      console.log(
        `Robin: ${text}\nAda (${outcome.state}): ${outcome.reply ?? outcome.error?.message}`,
      )
      await log.seen({ type: 'turn.changed', state: outcome.state })
      return outcome
    }

    async function begin(text) {
      log.events.length = 0
      await served.call('conversations.send', { id, text })
      return log.seen({ type: 'turn.delta' })
    }

    return { served, log, connected, id, pid, say, begin }
  }

  test('from an empty home, installing leads to a streamed reply', async () => {
    const hub = await startScriptedHub(readFileSync(gguf))
    onTestFinished(() => hub.close())
    const install = (served) => served.call('models.install', { role: 'chat', wait: true })
    const { served, log, connected, say } = await meetAda(install, { HF_ENDPOINT: hub.url })

    const outcome = await say('What is the capital of France?')
    const deltas = log.events.filter(({ type }) => type === 'turn.delta')

    expect(log.events).toContainEqual(expect.objectContaining({ type: 'models.progress' }))
    expect(deltas.length).toBeGreaterThan(1)
    expect(outcome).toEqual({ state: 'done', reply: textOf(deltas) })
    expect((await served.call('models.list')).loaded.providerId).toBe(connected.providerId)
  })

  test("a person's own file can be stopped, outlives its engine, and dies with Croft", async () => {
    const addFile = async (served) => {
      const provider = await served.call('models.addFile', { path: gguf })
      return served.call('providers.update', { id: provider.id, tools: false })
    }
    const { served, log, connected, id, pid, say, begin } = await meetAda(addFile)
    expect((await served.call('providers.test', connected)).reply).toMatch(/\w/)

    await begin(story)
    await served.call('conversations.stop', { id })
    await log.seen({ type: 'turn.changed', state: 'stopped' })

    await begin(story)
    process.kill(enginesOf(pid)[0], 'SIGKILL')
    expect((await served.call('conversations.wait', { id })).error.code).toBe('out_of_memory')
    expect((await say('What is the capital of France?')).state).toBe('done')

    await begin(story)
    const [engine] = enginesOf(pid)
    expect(isRunning(engine)).toBe(true)
    process.kill(pid, 'SIGKILL')
    await vi.waitUntil(() => !isRunning(engine), 30_000)
  })
})

describe('the engine alone', slowCpu, () => {
  async function runSmallModel(waits) {
    const layer = await openBuiltIn({ environment: settings, waits })
    const provider = await layer.call('models.addFile', { path: gguf })
    return { call: layer.call, ask: (request) => layer.ask(provider, request) }
  }

  test('reuses the prompt and its own reply, and unloads when idle', async () => {
    const { ask, call } = await runSmallModel({ idleMs: 3000 })
    // A reply is reused only as far as its text gives the same tokens again, which a short one does.
    const question = user('What is the capital of France? Answer in one short sentence.')

    const first = await ask({ messages: [question] })
    const reply = { role: 'assistant', blocks: first.blocks }
    const second = await ask({ messages: [question, reply, user('And the capital of Italy?')] })

    expect(textOf(second.blocks)).toContain('Rome')
    const { inputTokens, outputTokens } = first.usage
    expect(second.usage.cachedTokens).toBe(inputTokens + outputTokens - 1)
    await vi.waitUntil(async () => (await call('models.list')).loaded === null, 30_000)
    expect(enginesOf(process.pid)).toEqual([])
  })

  // So small a model calls a tool only when it has examples to copy.
  test('makes a call that fits its schema, even where its examples do not', async () => {
    const { ask } = await runSmallModel()
    const properties = { city: { type: 'string' }, unit: { enum: ['celsius', 'kelvin'] } }
    const parameters = { type: 'object', properties, required: ['city', 'unit'] }
    const examples = ['Paris', 'Lima', 'Cairo'].flatMap((city) => [
      user(`Weather in ${city}?`),
      {
        role: 'assistant',
        blocks: [{ type: 'tool_call', id: city, name: 'weather', input: { city } }],
      },
      {
        role: 'tool',
        blocks: [{ type: 'tool_result', callId: city, status: 'ok', text: 'Sunny' }],
      },
    ])

    const { blocks } = await ask({
      messages: [...examples, user('Weather in Oslo?')],
      tools: [{ name: 'weather', description: "Today's weather.", parameters }],
    })

    expect(blocks.at(-1)).toMatchObject({
      name: 'weather',
      input: { city: 'Oslo', unit: expect.toBeOneOf(properties.unit.enum) },
    })
  })
})
