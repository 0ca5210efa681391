import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openReader } from '../main/base/store/index.ts'
import { readWeights } from '../main/models/encoders/inference/safetensors.ts'
import { createTokeniser } from '../main/models/encoders/inference/tokens.ts'
import { enginesOf } from './support/engine-processes.ts'
import { scratchFolder, startHousehold } from './support/household.ts'
import { startScriptedHub } from './support/scripted-hub.ts'
import { serveTinyBert, tinyTokenizer, tinyWeights } from './support/tiny-bert.ts'

async function withHub() {
  const hub = await startScriptedHub()
  onTestFinished(hub.close)
  serveTinyBert(hub)
  vi.stubEnv('HF_ENDPOINT', hub.url)
  const household = await startHousehold()

  return {
    ...household,
    hub,
    install: (more = {}) =>
      household.call('models.install', { role: 'embedding', wait: true, ...more }),
    offers: async () => (await household.call('encoders.list')).offers,
    search: () => household.call('notes.search', { query: 'tea' }),
    pathOf: (...path) => join(household.home.models, 'encoders', 'e5-small-v2', ...path),
  }
}

// One story, because each download and each start of the models costs a process.
test(
  'the models come only on consent, serve search, and are mended',
  { timeout: 180_000 },
  async () => {
    const { call, hub, install, offers, search, write, pathOf, restart, home } = await withHub()
    await call('facts.add', { agent: 'Fern', text: 'The kettle is blue.' })
    await write('library/one.md', 'Green tea.')
    await write('library/two.md', `Black tea 🍵 茶 ${'and more '.repeat(300)}`)
    await expect(install({ model: 'other' })).rejects.toMatchObject({ code: 'not_found' })
    expect((await offers()).map(({ installed }) => installed)).not.toContain(true)
    expect(hub.requests).toEqual([])

    hub.others = { 'marco-MiniLM-L6-v2/resolve/main/config.json': 403, ...hub.others }
    const [{ problems }] = await Promise.all([install(), install()])
    expect(problems).toMatchObject([{ message: expect.stringMatching(/reranker .* HTTP 403/) }])
    expect(await call('index.status')).toMatchObject({ embedder: 'E5 small', reranks: false })

    delete hub.others['marco-MiniLM-L6-v2/resolve/main/config.json']
    await install({ wait: false })
    expect(await call('index.settle')).toEqual({ left: [] })
    expect(await search()).toMatchObject({ mode: 'hybrid', reranked: true, notices: [] })
    const reader = openReader(home.database)
    onTestFinished(reader.close)
    expect(reader.all('SELECT model FROM entry_vectors')).toEqual([
      { model: expect.stringMatching(/^all-minilm@/) },
    ])
    expect(hub.downloads).toEqual([0, 0, 0, 0])
    expect(readdirSync(pathOf())).not.toContain('model.safetensors')

    // The process that takes the place of a dead one reads the files again.
    writeFileSync(pathOf('model.onnx'), readFileSync(pathOf('model.onnx')).fill(7, 5000, 5004))
    process.kill(enginesOf(process.pid, 'encoder.worker')[0], 'SIGKILL')
    const damage = /E5 small cannot be used: .*model\.onnx is damaged/
    await vi.waitUntil(async () => damage.test((await search()).notices.join()), 60_000)
    expect((await offers())[0].damage.message).toMatch(damage)

    // The same files give the same vectors, so nothing has to be embedded again.
    await install()
    await restart()
    expect(await call('index.status')).toMatchObject({ embedder: 'E5 small', unembedded: 0 })
    expect((await offers())[0].damage).toBeUndefined()

    await call('encoders.remove', { model: 'e5-small-v2' })
    expect(await search()).toMatchObject({ mode: 'keyword' })
    expect(existsSync(pathOf())).toBe(false)
  },
)

test('weights that are cut short, of another shape or of another format are named', () => {
  const path = join(scratchFolder(), 'weights')
  function read(bytes, shape) {
    writeFileSync(path, bytes)
    const descriptor = openSync(path, 'r')
    onTestFinished(() => closeSync(descriptor))
    return readWeights(descriptor)('classifier.bias', shape)
  }

  expect(read(tinyWeights(), [1])).toHaveLength(1)
  expect(() => read(tinyWeights().subarray(0, 9000), [1])).toThrow(/cut short/)
  expect(() => read(tinyWeights(), [2, 3])).toThrow(/is not 2 by 3/)
  expect(() => read('<html>Sign in</html>', [1])).toThrow(/not in safetensors format/)
})

test('texts are cut to the window, and keep the marks that close them', () => {
  const tokenise = createTokeniser(tinyTokenizer, 9)
  const long = (letter) => `${letter} `.repeat(1_000_000)

  expect(tokenise([long('a')]).ids).toEqual([1, 3, 3, 3, 3, 3, 3, 3, 2])
  expect(tokenise(['a', long('b')])).toEqual({
    ids: [1, 3, 2, 4, 4, 4, 4, 4, 2],
    segments: [0, 0, 0, 1, 1, 1, 1, 1, 1],
  })
  expect(tokenise([long('a'), long('b')]).ids).toEqual([1, 3, 3, 3, 2, 4, 4, 4, 2])
  expect(tokenise(['']).ids).toEqual([1, 2])
  expect(tokenise(['\ud83d 茶']).ids).toEqual([1, 0, 2])
})
