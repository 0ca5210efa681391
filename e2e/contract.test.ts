import { EventEmitter, once } from 'node:events'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { homeAt } from '../main/base/home/index.ts'
import { croftEvent, limits, methods } from '../main/contract/index.ts'
import { connect } from '../main/hosts/connection/index.ts'
import { answerCalls, channels, pageOrigin } from '../main/hosts/desktop/ipc-bridge.ts'
import { createPersonAtWindow } from '../main/hosts/desktop/person-at-window.ts'
import { createTransport } from '../preload/transport.ts'
import { createCroft } from './support/croft-process.ts'
import { electronBinary, openDesktop, warnIfNoElectron } from './support/electron-app.ts'
import { createEventLog, followEvents } from './support/event-log.ts'
import { startScriptedModel } from './support/scripted-model.ts'

async function overHttp(croft) {
  const served = await croft.serve()
  return { call: served.post, log: await followEvents(served), close: served.stop }
}

/** The real bridge and the real preload, with a message channel in the place of Electron's. */
async function overIpc(croft) {
  const connection = connect({ home: homeAt(croft.home), stay: 'lasting', create: true })
  const { port1: mainSide, port2: pageSide } = new MessageChannel()

  const send = (event) => mainSide.postMessage([channels.event, event])
  const handlers = { [channels.call]: answerCalls(createPersonAtWindow({ connection, send }).call) }
  const sender = { senderFrame: { url: `${pageOrigin}/`, parent: null } }
  mainSide.on('message', async ({ id, channel, args }) => {
    mainSide.postMessage([id, await handlers[channel](sender, ...args)])
  })

  const ipcRenderer = new EventEmitter()
  pageSide.on('message', ([channel, value]) => ipcRenderer.emit(channel, {}, value))
  const transport = createTransport(
    Object.assign(ipcRenderer, {
      async invoke(channel, ...args) {
        const id = crypto.randomUUID()
        pageSide.postMessage({ id, channel, args })
        return (await once(ipcRenderer, id))[1]
      },
    }),
  )

  const log = createEventLog()
  transport.subscribe(log.add)
  const close = () => connection.close().finally(() => mainSide.close())
  return { call: transport.call, log, close }
}

async function inTheWindow(croft) {
  await croft.serve()
  const { page, kill } = await openDesktop(croft)
  const log = createEventLog()
  await page.exposeFunction('heard', log.add)
  await page.evaluate(() => void window.croft.subscribe((event) => window.heard(event)))

  const call = (...args) => page.evaluate((args) => window.croft.call(...args), args)
  return { call, log, close: kill }
}

warnIfNoElectron("the contract's tests in the real window")

describe('over HTTP', () => contractSuite(overHttp))
describe('over IPC', () => contractSuite(overIpc))
describe.skipIf(!electronBinary)('in the real window', () => contractSuite(inTheWindow))

function contractSuite(open) {
  let croft, model, way, vault

  /** Every value must be exactly what the contract says. */
  async function call(method, input = {}) {
    const reply = await way.call(method, input)
    expect(reply).toMatchObject({ ok: true })
    expect(methods[method].output.parse(reply.value)).toStrictEqual(reply.value)
    return reply.value
  }

  async function codeOf(method, input) {
    const { error } = await way.call(method, input)
    expect(error.message).toMatch(/^.+$/)
    return error.code
  }

  beforeAll(async () => {
    croft = createCroft()
    model = await startScriptedModel()
    way = await open(croft)

    await call('home.setUp', { name: 'Ada' })
    const { baseUrl } = model
    await call('providers.add', { name: 'Local', kind: 'openai-compatible', baseUrl, model: 'm' })
    vault = (await call('agents.create', { name: 'Fern' })).vault
  })

  afterAll(async () => {
    await way?.close()
    await model.close()
    await croft.dispose()
  })

  test('the caller is the owner', async () => {
    expect((await call('home.status')).person).toEqual({ name: 'Ada', role: 'owner' })
  })

  test('a note comes back as it was sent, and its change is announced', async () => {
    const id = `soul://${vault}/Crème brûlée 甜点.md`
    const text = '---\r\ndescription: Dessert\r\n---\r\n"Sucre" \\ 砂糖 🍮\u2028\r\n'
    const { revision } = await call('notes.write', { id, text, expectedRevision: null })

    expect(await call('notes.read', { id })).toMatchObject({ id, text, revision })
    expect(await way.log.seen({ type: 'note.changed', note: id })).toMatchObject({
      id: expect.any(Number),
      revision,
    })
  })

  test('a failure keeps its code and its remedy', async () => {
    const id = `soul://${vault}/list.md`
    await call('notes.write', { id, text: 'milk', expectedRevision: null })

    expect(await way.call('notes.write', { id, text: 'jam', expectedRevision: null })).toEqual({
      ok: false,
      error: { code: 'revision_conflict', message: expect.any(String), remedy: expect.any(String) },
    })
  })

  test('bad input gets one line with a fitting code', async () => {
    const id = `soul://${vault}/big.md`

    expect(await codeOf('notes.burn', {})).toBe('not_found')
    expect(await codeOf('constructor', {})).toBe('not_found')
    expect(await codeOf('notes.read', { id: 7 })).toBe('invalid_input')
    expect(await codeOf('notes.read', [])).toBe('invalid_input')
    expect(await codeOf('notes.read', null)).toBe('invalid_input')
    expect(await codeOf('notes.read', { id: `soul://${vault}/../a.md` })).toBe('invalid_input')
    expect(await codeOf('notes.read', { id })).toBe('not_found')
    const text = 'a'.repeat(limits.noteBytes + 1)
    expect(await codeOf('notes.append', { id, text })).toBe('too_large')
  })

  test('a reply streams, and a stop does not queue behind the call that waits for it', async () => {
    model.script({ text: 'Once upon', hold: new Promise(() => {}) })
    const { id } = await call('conversations.create', { agent: 'Fern' })
    const waiting = call('conversations.send', { id, text: 'A story?', wait: true })
    await way.log.seen({ type: 'turn.delta', conversationId: id })

    expect(await call('conversations.stop', { id })).toEqual({ stopped: true })
    expect((await waiting).state).toBe('stopped')
    await way.log.seen({ type: 'turn.changed', conversationId: id, state: 'stopped' })
    for (const event of way.log.events) expect(croftEvent.parse(event)).toEqual(event)
  })
}
