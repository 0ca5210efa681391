import { once } from 'node:events'
import { request } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { limits } from '../main/contract/index.ts'
import { createCroft } from './support/croft-process.ts'
import { followEvents } from './support/event-log.ts'

const croft = createCroft()
let served, port, vault, otherVault

beforeAll(async () => {
  served = await croft.serve()
  port = new URL(served.url).port
  await served.call('home.setUp', { name: 'Ada' })
  vault = (await served.call('agents.create', { name: 'Zoë 猫' })).vault
  otherVault = (await served.call('agents.create', { name: 'Moss' })).vault
})
afterAll(croft.dispose)

/** Unlike fetch, this sends the path and the headers exactly as given. */
async function send(path, { method = 'POST', body = '', token = served.token, headers } = {}) {
  const authorization = token ? { Authorization: `Bearer ${token}` } : {}
  const options = { path, method, headers: { ...authorization, ...headers }, agent: false }
  const [response] = await once(request(served.url, options).end(body), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

async function outcomeOf(path, options) {
  const { status, body } = await send(path, options)
  const envelope = JSON.parse(body)
  return `${status} ${envelope.ok ? 'ok' : envelope.error.code}`
}

test.each(['', 'wrong'])('the token "%s" is unauthorized everywhere', async (token) => {
  expect(await outcomeOf('/api/home.status', { token })).toBe('401 unauthorized')
  expect(await outcomeOf('/api/events', { token, method: 'GET' })).toBe('401 unauthorized')
  expect(await outcomeOf('/api/link', { token })).toBe('401 unauthorized')
  expect(await outcomeOf('/api/token', { token })).toBe('401 unauthorized')
})

test('a wrong Host or Origin is forbidden, even with the right token', async () => {
  const hosts = ['other.test', `other.test:${port}`, '127.0.0.1', '127.0.0.1:1', 'not a host']
  const origins = ['null', 'http://other.test', 'http://localhost:1', `https://localhost:${port}`]

  for (const headers of [
    ...hosts.map((Host) => ({ Host })),
    ...origins.map((Origin) => ({ Origin })),
  ]) {
    expect(await outcomeOf('/api/home.status', { headers })).toBe('403 forbidden')
    expect(await outcomeOf('/', { headers, method: 'GET' })).toBe('403 forbidden')
  }
})

test.each(['127.0.0.1', 'localhost'])(
  '%s passes, with no body and no content type',
  async (name) => {
    const headers = { Host: `${name}:${port}`, Origin: `http://${name}:${port}` }
    expect(await outcomeOf('/api/home.status', { headers })).toBe('200 ok')
  },
)

test('a body that is not JSON is refused without being quoted', async () => {
  const { status, body } = await send('/api/providers.add', { body: '{"apiKey": sk-secret}' })

  expect([status, JSON.parse(body).error.code]).toEqual([400, 'invalid_input'])
  expect(body).not.toContain('sk-secret')
  const latin1 = Buffer.from('{"query":"café"}', 'latin1')
  expect(await outcomeOf('/api/notes.search', { body: latin1 })).toBe('400 invalid_input')
  expect(await outcomeOf('/api/home.status', { body: '\ufeff{}\r\n' })).toBe('200 ok')
})

test('a body over the limit is too large, whether its length is declared, chunked or only claimed', async () => {
  const body = Buffer.alloc(limits.requestBytes + 1, ' ')
  const chunked = { 'Transfer-Encoding': 'chunked' }
  const claimed = { 'Content-Length': 10 ** 12 }

  expect(await outcomeOf('/api/home.status', { body, headers: chunked })).toBe('413 too_large')
  expect(await outcomeOf('/api/home.status', { headers: claimed })).toBe('413 too_large')

  // This client reads nothing until it has sent everything.
  const socket = connect(port, '127.0.0.1').pause()
  const head = [`Host: localhost:${port}`, `Authorization: Bearer ${served.token}`]
  head.push('Connection: close', `Content-Length: ${body.length}`)
  socket.write(`POST /api/home.status HTTP/1.1\r\n${head.join('\r\n')}\r\n\r\n`)
  await new Promise((resolve) => socket.write(body, resolve))
  expect(await text(socket)).toMatch(/^HTTP\/1.1 413 .*"too_large"/s)
})

test.each([
  ['POST', '/api/notes.burn'],
  ['POST', '/api/'],
  ['GET', '/api/home.status'],
  ['OPTIONS', '/api/home.status'],
  ['POST', '/'],
  ['GET', '/missing.js'],
  ['GET', '/assets'],
  ['GET', '/../main/cli.js'],
  ['GET', '/..%2f..%2fpackage.json'],
  ['GET', '/%00'],
  ['GET', '/%zz'],
])('%s %s is not found', async (method, path) => {
  expect(await outcomeOf(path, { method })).toBe('404 not_found')
})

test('the page needs no token, and comes with its policy', async () => {
  const { status, headers, body } = await send('/', { method: 'GET', token: '' })

  expect(status).toBe(200)
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/)
  expect(headers['x-content-type-options']).toBe('nosniff')

  const script = await send(/src="\.(\/[^"]+\.js)"/.exec(body)[1], { method: 'GET', token: '' })
  expect(script.headers['content-type']).toMatch(/^text\/javascript/)
})

test("a link's code becomes the window's own channel, once", async () => {
  const { stdout } = await croft.run(['open', '--no-open'])
  const code = new RegExp(`${served.url}/#code=(\\w+)`).exec(stdout)[1]
  const exchange = { token: '', body: JSON.stringify({ code }) }
  const { token } = JSON.parse((await send('/api/session', exchange)).body).value

  expect(await outcomeOf('/api/people.signIn', { token, body: '{"name":"Ada"}' })).toBe('200 ok')
  for (const route of ['home.status', 'link', 'token', 'window'])
    expect(await outcomeOf(`/api/${route}`, { token })).toBe('401 unauthorized')
  expect(await outcomeOf('/api/session', exchange)).toBe('401 unauthorized')
  expect(await outcomeOf('/api/home.status', { token: code })).toBe('401 unauthorized')
})

test("Croft-Agent narrows a call to that agent's rights", async () => {
  const headers = { 'Croft-Agent': encodeURIComponent('Zoë 猫') }
  const list = (vault) => outcomeOf('/api/notes.list', { headers, body: JSON.stringify({ vault }) })

  expect(await list(vault)).toBe('200 ok')
  expect(await list(otherVault)).toBe('404 not_found')
  for (const route of ['inbox.list', 'link', 'token']) {
    expect(await outcomeOf(`/api/${route}`, { headers })).toBe('403 forbidden')
  }
  expect(await outcomeOf('/api/events', { headers, method: 'GET' })).toBe('403 forbidden')
  const garbled = { 'Croft-Agent': '%zz' }
  expect(await outcomeOf('/api/vaults.list', { headers: garbled })).toBe('400 invalid_input')
})

test('a stream resumes after Last-Event-ID, or says that it cannot', async () => {
  const live = await followEvents(served)
  const [first, second] = ['a', 'b'].map((name) => `soul://${vault}/${name}.md`)
  for (const id of [first, second]) await served.call('notes.append', { id, text: 'milk' })
  const { id: after } = await live.seen({ note: first })

  const resumed = await followEvents(served, after)
  await resumed.seen({ note: second })
  expect(resumed.events.every(({ id }) => id > after)).toBe(true)

  const fromTheFuture = await followEvents(served, after + 1_000_000)
  expect(await fromTheFuture.seen({})).toMatchObject({ type: 'stream.reset' })
  const headers = { 'Last-Event-ID': 'soon' }
  expect(await outcomeOf('/api/events', { method: 'GET', headers })).toBe('400 invalid_input')
})
