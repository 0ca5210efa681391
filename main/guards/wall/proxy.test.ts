import { once } from 'node:events'
import * as http from 'node:http'
import { connect, createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { runInside, startInside } from '../../../e2e/support/walled.ts'
import { startServer } from '../../hosts/server/index.ts'
import { objectionToAddress } from './addresses.ts'
import { createProxy } from './proxy.ts'

const open = { name: 'Fern', network: true, localOnly: false, privateHosts: [] }

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections?.())
  return server.address().port
}

/** Says back what it was asked. At /stream it never finishes. */
function startSite() {
  return listening(
    http.createServer(async (request, response) => {
      if (request.url === '/stream') response.write('begun\n')
      else response.end(`${request.headers.host}${request.url} ${await text(request)}`.trim())
    }),
  )
}

/** Every name is made up, and every connection goes to the one site, whatever address was judged. */
async function startProxy(names, settings = {}) {
  const site = await startSite()
  const [rules, asked, dialled] = [{ ...open, ...settings }, [], []]
  const proxy = createProxy({
    rules: () => rules,
    ownPorts: new Set([27638]),
    onRefusal: () => {},
    outside: {
      async resolve(host) {
        asked.push(host)
        if (!names[host]) throw new Error('ENOTFOUND')
        return names[host]
      },
      connect(address, port) {
        dialled.push(`${address}:${port}`)
        return connect(site, '127.0.0.1')
      },
    },
  })
  const port = await listening(createServer((client) => proxy.take(client)))
  onTestFinished(() => proxy.close())
  const ask = (options) => http.request({ host: '127.0.0.1', port, agent: false, ...options })

  return {
    ...{ rules, asked, dialled },
    async post(path, body = '') {
      const [response] = await once(ask({ path, method: 'POST' }).end(body), 'response')
      return `${response.statusCode} ${await text(response)}`
    },
    async tunnel(path) {
      const [response, socket] = await once(ask({ path, method: 'CONNECT' }).end(), 'connect')
      if (response.statusCode !== 200) return `${response.statusCode} ${response.statusMessage}`
      socket.write('GET /through HTTP/1.1\r\nHost: inner\r\nConnection: close\r\n\r\n')
      return (await text(socket)).split('\r\n').at(-1)
    },
  }
}

test('only addresses on the internet pass without a grant', () => {
  const passes = (host) => !objectionToAddress({ host, port: 80 }, host, open, new Set())
  const inner = `127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1
    224.0.0.1 255.255.255.255 ::1 :: fe80::1 fd00::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1
    64:ff9b::10.0.0.1 64:ff9b::7f00:1 2002:a00:1::`
  const outer = ['203.0.113.5', '172.32.0.1', '2001:db8::5', '64:ff9b::203.0.113.5']

  expect([...inner.split(/\s+/), ...outer].filter(passes)).toEqual(outer)
})

test('the proxy connects to the very address that it judged', async () => {
  const proxy = await startProxy({
    'site.test': ['203.0.113.5'],
    'mixed.test': ['10.0.0.1', '203.0.113.6'],
    'inner.test': ['127.0.0.1'],
  })

  expect(await proxy.post('http://site.test/a?b', 'body')).toBe('200 site.test/a?b body')
  expect(await proxy.tunnel('mixed.test:443')).toBe('inner/through')
  expect(await proxy.tunnel('inner.test:443')).toMatch(/^403 .*on this computer/)
  for (const host of ['0x7f.1', '2130706433', '[::ffff:127.0.0.1]', '192.168.0.1']) {
    expect(await proxy.tunnel(`${host}:80`)).toMatch(/^403 /)
  }
  expect(await proxy.post('http://unknown.test/')).toMatch(/^502 .*ENOTFOUND/)
  for (const target of ['site.test:0', 'site.test:99999', 'a@site.test:80']) {
    expect(await proxy.tunnel(target)).not.toBe('inner/through')
  }
  expect(await proxy.post('/no-host')).toMatch(/^400 /)
  expect(proxy.dialled).toEqual(['203.0.113.5:80', '203.0.113.6:443'])
})

test("a grant opens one host, and never Croft's port or a local-only agent's way out", async () => {
  const names = { 'nas.test': ['192.168.1.9'], 'far.test': ['203.0.113.5'] }
  const privateHosts = ['nas.test:5000', '127.0.0.1', 'far.test']
  const proxy = await startProxy(names, { privateHosts, localOnly: true })

  expect(await proxy.post('http://nas.test:5000/')).toMatch(/^200 /)
  expect(await proxy.post('http://127.0.0.1:8080/')).toMatch(/^200 /)
  expect(await proxy.post('http://192.168.1.9:22/')).toMatch(/^403 .*private network/)
  expect(await proxy.post('http://127.0.0.1:27638/')).toMatch(/^403 .*Croft's own port/)
  expect(await proxy.post('http://far.test/')).toMatch(/^403 .*local only/)
  expect(await proxy.post('http://my-words.test/')).toMatch(/^403 .*local only/)

  proxy.rules.network = false
  expect(await proxy.post('http://nas.test:5000/')).toMatch(/^403 .*switched off/)
  expect(proxy.asked).toEqual(['nas.test', 'far.test'])
  expect(proxy.dialled).toEqual(['192.168.1.9:5000', '127.0.0.1:8080'])
})

test('from inside, this computer is out of reach but for a granted port', async () => {
  const household = await startHousehold()
  const croft = await startServer(household.runtime(), [0])
  onTestFinished(() => croft.close())
  const [site, own] = [`127.0.0.1:${await startSite()}`, new URL(croft.url).host]
  const direct = async (host) => (await runInside(household, `curl -s http://${host}/`)).stdout
  const proxied = async (host) =>
    (await runInside(household, `curl -s --noproxy '' http://${host}/`)).stdout

  expect([await direct(site), await proxied(site)]).toEqual([
    '',
    expect.stringMatching(/switched off/),
  ])
  await household.set({ network: true })
  expect([await direct(site), await proxied(site)]).toEqual([
    '',
    expect.stringMatching(/private hosts/),
  ])

  await household.set({ privateHosts: [site, own] })
  expect([await direct(site), await proxied(site)]).toEqual([`${site}/`, `${site}/`])
  expect(await direct(own)).toContain("Croft's own port")
  expect((await household.call('wall.refusals', { agent: 'Fern' })).refusals).toMatchObject([
    { host: own, count: 1 },
    { host: site, count: 2 },
  ])

  const streaming = await startInside(household, `curl -sN http://${site}/stream`)
  await once(streaming.stdout, 'data')
  await household.set({ network: false })
  expect((await once(streaming, 'exit'))[0]).toBeGreaterThan(0)
})

test("a server that one command starts is there for the agent's next, and for no other agent", async () => {
  const household = await startHousehold()
  await household.call('agents.create', { name: 'Moss' })
  const serve = `http.createServer((_, reply) => reply.end('hi')).listen(3000, () => console.log())`
  await once((await startInside(household, `node -e "${serve}"`)).stdout, 'data')

  const visit = async (agent) =>
    (await runInside(household, 'curl -s localhost:3000', agent)).stdout
  expect([await visit('Fern'), await visit('Moss')]).toEqual(['hi', ''])
})
