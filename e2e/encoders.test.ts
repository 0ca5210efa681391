import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createTokeniser } from '../main/models/encoders/inference/tokens.ts'
import { enginesOf } from './support/engine-processes.ts'
import { startHousehold } from './support/household.ts'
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

test('the models come only on consent, serve search, survive a crash and are mended', async () => {
  const { call, hub, install, offers, search, write, pathOf, restart } = await withHub()
  await write('library/one.md', 'Green tea.')
  await write('library/two.md', `Black tea 🍵 茶 \u0000 ${'and more '.repeat(300)}`)
  expect(await search()).toMatchObject({ mode: 'keyword' })
  expect((await offers()).map(({ installed }) => installed)).toEqual([false, false, false])
  expect(hub.requests).toEqual([])

  await Promise.all([install({ wait: false }), install({ wait: false })])
  expect(await call('index.settle')).toEqual({ left: [] })
  expect(await search()).toMatchObject({ mode: 'hybrid', reranked: true, notices: [] })
  expect(await install()).toMatchObject({ id: 'e5-small-v2', download: null, problems: [] })
  expect(hub.downloads).toEqual([0, 0])
  expect(readdirSync(pathOf())).not.toContain('model.safetensors')

  const [reader] = enginesOf(process.pid, 'encoder.worker')
  process.kill(reader, 'SIGKILL')
  await vi.waitUntil(async () => (await search()).reranked, 30_000)

  const graph = readFileSync(pathOf('model.onnx'))
  await restart(() => writeFileSync(pathOf('model.onnx'), graph.fill(7, 5000, 5004)))
  const damage = /E5 small cannot be used: .*model\.onnx is damaged/
  expect(await search()).toMatchObject({
    mode: 'keyword',
    notices: [expect.stringMatching(damage)],
  })
  expect((await offers())[0].damage.message).toMatch(damage)
  expect(JSON.stringify(await call('home.check'))).toMatch(damage)

  // The same files give the same vectors, so nothing has to be embedded again.
  await install()
  expect(await search()).toMatchObject({ mode: 'hybrid', notices: [] })

  await call('encoders.remove', { model: 'e5-small-v2' })
  expect(await search()).toMatchObject({ mode: 'keyword' })
  expect(existsSync(pathOf())).toBe(false)
})

test('a download resumes, a bad one is named, and the embedder serves without the reranker', async () => {
  const { call, hub, install, offers, pathOf } = await withHub()
  const model = 'e5-small-v2'
  await expect(install({ model: 'other' })).rejects.toMatchObject({ code: 'not_found' })

  hub.replace(tinyWeights().subarray(0, 9000))
  await expect(install({ model })).rejects.toThrow(/E5 small came in .* cut short/)
  expect(existsSync(pathOf())).toBe(false)

  serveTinyBert(hub)
  hub.behave('hold')
  const half = Math.floor(hub.file.length / 2)
  await install({ model, wait: false })
  await vi.waitUntil(async () => (await offers())[0].download.bytes === half, 30_000)
  expect((await call('encoders.cancel')).offers[0].download).toMatchObject({ state: 'paused' })

  hub.behave('serve')
  hub.others = { 'L6-v2/resolve/main/config.json': 403, ...hub.others }
  const { problems } = await install()

  expect(hub.downloads.at(-1)).toBe(half)
  expect(problems).toMatchObject([{ message: expect.stringMatching(/reranker .* HTTP 403/) }])
  expect(await call('index.status')).toMatchObject({ embedder: 'E5 small', reranks: false })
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
