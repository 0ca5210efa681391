import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { openBuiltIn } from '../../../e2e/support/built-in-layer.ts'
import { tinyGguf } from '../../../e2e/support/tiny-gguf.ts'
import { catalogue } from './catalogue.ts'
import { redirected } from './hub.ts'

const model = 'qwen3.5-4b'
const install = (layer, more) => layer.call('models.install', { role: 'chat', wait: true, ...more })
const offerIn = async (layer) =>
  (await layer.call('models.list')).offers.find(({ id }) => id === model)
const installedFile = (layer) => readFileSync(layer.providers()[0].file)

async function holdHalfway(layer) {
  const half = Math.floor(layer.hub.file.length / 2)
  layer.hub.behave('hold')
  await install(layer, { wait: false })
  await vi.waitUntil(async () => (await offerIn(layer)).download.bytes === half, 30_000)
  return half
}

describe('the proposal', () => {
  test.for([
    [{ memoryBytes: 2e9 }, null],
    [{ memoryBytes: 3.5e9 }, 'qwen3.5-2b'],
    [{ memoryBytes: 8e9 }, 'qwen3.5-4b'],
    [{ memoryBytes: 32e9, cores: 2 }, 'qwen3.5-2b'],
    [{ memoryBytes: 16e9 }, 'qwen3.5-4b'],
    [{ memoryBytes: 16e9, surelyHasGpu: true }, 'qwen3.5-9b'],
    [{ memoryBytes: 64e9 }, 'qwen3.6-35b-a3b'],
  ])('for %j is %s, and takes no request', async ([machine, proposed]) => {
    const layer = await openBuiltIn({ machine })

    expect(await layer.call('models.list')).toMatchObject({ proposed })
    expect(layer.hub.requests).toEqual([])
  })
})

describe('installing', () => {
  test('twice at once makes one download and one free provider', async () => {
    const layer = await openBuiltIn()

    const offers = await Promise.all([install(layer), install(layer)])
    offers.push(await install(layer))

    const [provider, ...others] = layer.providers()
    expect(provider).toMatchObject({ kind: 'built-in', model, price: { input: 0, output: 0 } })
    expect(others).toEqual([])
    for (const offer of offers)
      expect(offer).toMatchObject({ providerId: provider.id, download: null })
    expect(installedFile(layer).equals(layer.hub.file)).toBe(true)
    expect(layer.hub.downloads).toEqual([0])
    expect(layer.hub.requests[0]).toBe(
      'HEAD /unsloth/Qwen3.5-4B-GGUF/resolve/main/Qwen3.5-4B-Q4_K_M.gguf',
    )
  })

  test('announces its progress without storing it', async () => {
    const layer = await openBuiltIn()
    await install(layer)

    const progress = layer.log.events.filter(({ type }) => type === 'models.progress')
    const totalBytes = layer.hub.file.length
    expect(progress[0].download).toEqual({ model, state: 'downloading', bytes: 0, totalBytes })
    expect(progress.at(-1).download).toMatchObject({ state: 'verifying', bytes: totalBytes })
    expect(progress.filter(({ id }) => id !== undefined)).toEqual([])
  })

  test('takes the checksum from the etag of a mirror that does not redirect', async () => {
    const layer = await openBuiltIn()
    layer.hub.behave('no-redirect')

    expect((await install(layer)).providerId).toEqual(expect.any(String))
  })

  test('takes a file that a person fetched and put in place, after the hub refused', async () => {
    const layer = await openBuiltIn()
    layer.hub.behave(403)
    await expect(install(layer)).rejects.toThrow(/403/)
    mkdirSync(layer.home.models, { recursive: true })
    layer.save('models/Qwen3.5-4B-Q4_K_M.gguf', tinyGguf())

    expect(await install(layer)).toMatchObject({ providerId: expect.any(String), download: null })
  })

  test.for([rmSync, (file) => truncateSync(file, 9000)])(
    'again mends a file that is gone or cut short, for the same provider',
    async (damage) => {
      const layer = await openBuiltIn()
      const { providerId } = await install(layer)
      damage(layer.providers()[0].file)

      expect(await install(layer)).toMatchObject({ providerId })
      expect(installedFile(layer).equals(layer.hub.file)).toBe(true)
    },
  )
})

describe('a download resumes', () => {
  test.for(['serve', 'no-ranges'])('after a pause, from a hub set to %s', async (behaviour) => {
    const layer = await openBuiltIn()
    const half = await holdHalfway(layer)

    const { download } = await layer.call('models.cancel', { model })
    layer.hub.behave(behaviour)
    await install(layer)

    expect(download).toMatchObject({ state: 'paused', bytes: half })
    expect(layer.hub.downloads).toEqual([0, half])
    expect(installedFile(layer).equals(layer.hub.file)).toBe(true)
  })

  test('after a restart, but only when asked', async () => {
    const layer = await openBuiltIn()
    const half = await holdHalfway(layer)
    await layer.restart()
    layer.hub.behave('serve')

    expect((await offerIn(layer)).download).toMatchObject({ state: 'paused', bytes: half })
    await install(layer)
    expect(layer.hub.downloads).toEqual([0, half])
  })

  test('by itself after a dropped connection, until one brings nothing', async () => {
    const layer = await openBuiltIn()
    layer.hub.behave('cut')

    await expect(install(layer)).rejects.toMatchObject({ code: 'download_failed' })
    const { download } = await offerIn(layer)
    layer.hub.behave('serve')
    await install(layer)

    expect(download).toMatchObject({
      state: 'failed',
      error: { remedy: expect.stringContaining('resumes') },
    })
    expect(layer.hub.downloads.slice(-2)).toEqual([download.bytes, download.bytes])
    expect(installedFile(layer).equals(layer.hub.file)).toBe(true)
  })

  test('never onto a file that has changed on the hub', async () => {
    const layer = await openBuiltIn()
    await holdHalfway(layer)
    await layer.call('models.cancel', { model })
    layer.hub.replace(tinyGguf({ says: ['Newer.'] }))
    layer.hub.behave('serve')

    await install(layer)

    expect(layer.hub.downloads).toEqual([0, 0])
    expect(readdirSync(layer.home.models)).toEqual(['Qwen3.5-4B-Q4_K_M.gguf'])
  })

  test('not at all once it is discarded', async () => {
    const layer = await openBuiltIn()
    await holdHalfway(layer)

    expect(await layer.call('models.cancel', { model, discard: true })).toMatchObject({
      download: null,
    })
    expect(readdirSync(layer.home.models)).toEqual([])
  })
})

describe('a download fails by name, and adds nothing,', () => {
  test.for([
    [403, /answered HTTP 403 for unsloth/],
    ['web-page', /a web page in place of the file/],
    ['no-checksum', /no SHA-256/],
    ['redirect-loop', /redirects without end/],
    ['corrupt', /does not match the hub's checksum/],
  ])('on %s', async ([behaviour, cause]) => {
    const layer = await openBuiltIn()
    layer.hub.behave(behaviour)
    const error = { code: 'download_failed', message: expect.stringMatching(cause) }

    await expect(install(layer)).rejects.toMatchObject(error)

    expect((await offerIn(layer)).download).toMatchObject({ state: 'failed', bytes: 0, error })
    expect(layer.providers()).toEqual([])
    expect(existsSync(layer.home.models) ? readdirSync(layer.home.models) : []).toEqual([])
  })

  test('when the hub falls silent', async () => {
    const layer = await openBuiltIn({ waits: { stallMs: 200 } })
    layer.hub.behave('hold')

    await expect(install(layer)).rejects.toThrow(/sent nothing for 0.2 s/)
  })

  test.for([
    [{ machine: { freeDiskBytes: async () => 1e6 } }, {}, 'disk_full'],
    [{ machine: { memoryBytes: 2e9 } }, {}, 'out_of_memory'],
    [{}, { model: 'qwen3.6-35b-a3b' }, 'out_of_memory'],
    [{}, { model: 'nothing' }, 'not_found'],
    [{ environment: { HF_ENDPOINT: 'a mirror' } }, {}, 'download_failed'],
  ])('before its first byte: %j %j is %s', async ([options, input, code]) => {
    const layer = await openBuiltIn(options)

    await expect(install(layer, input)).rejects.toMatchObject({ code, remedy: expect.any(String) })
    expect(layer.hub.downloads).toEqual([])
  })

  test('rather than leave https', () => {
    const from = new URL('https://hub.example/file')

    expect(redirected(catalogue[0], from, '/other').href).toBe('https://hub.example/other')
    expect(() => redirected(catalogue[0], from, 'http://hub.example/other')).toThrow(/not https/)
  })
})

describe("a person's own file", () => {
  test('is used where it lies, and outlives its provider, unlike a download', async () => {
    const layer = await openBuiltIn()
    const path = layer.save('Mein Modell.GGUF', tinyGguf())
    const own = await layer.call('models.addFile', { path: `"${path}"` })
    await install(layer)

    for (const provider of layer.providers()) await layer.builtIn.forget(provider)

    expect(own).toMatchObject({ name: 'Mein Modell', file: path, kind: 'built-in' })
    expect(existsSync(path)).toBe(true)
    expect(readdirSync(layer.home.models)).toEqual([])
  })

  test.for([
    ['is not in GGUF format', '<html>'],
    ['is cut short', ''],
    ['is cut short', tinyGguf().subarray(0, 2000)],
    ['is cut short', tinyGguf().subarray(0, 100_000)],
    ['has a damaged header', tinyGguf().fill(0xff, 24, 200)],
    ['is not a chat model', tinyGguf({ metadata: { 'tokenizer.chat_template': undefined } })],
    ['is not a chat model', tinyGguf({ metadata: { 'llama.pooling_type': 1 } })],
    ['is a later part of a model', tinyGguf({ metadata: { 'split.no': 1 } })],
  ])('is refused if it %s', async ([fault, content]) => {
    const layer = await openBuiltIn()
    const path = layer.save('model.gguf', content)

    await expect(layer.call('models.addFile', { path })).rejects.toMatchObject({
      code: 'model_damaged',
      message: `The model file ${path} ${fault}.`,
    })
    expect(layer.providers()).toEqual([])
  })

  test('must be a file, named in full, that the fence admits', async () => {
    const layer = await openBuiltIn()
    const add = (path) => layer.call('models.addFile', { path })
    const fenced = await openBuiltIn({ admitFile: (path) => Promise.reject(new Error(path)) })

    await expect(add('model.gguf')).rejects.toMatchObject({ code: 'invalid_input' })
    await expect(add(`${layer.home.root}/none.gguf`)).rejects.toMatchObject({ code: 'not_found' })
    await expect(add(layer.home.root)).rejects.toThrow(/is not a file/)
    await expect(fenced.call('models.addFile', { path: '~/a.gguf' })).rejects.toThrow(
      /^[^~]+a.gguf$/,
    )
  })
})
