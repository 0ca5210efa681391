import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { systemClock } from '../../main/base/clock.ts'
import { homeAt } from '../../main/base/home/index.ts'
import { methods, unwrap } from '../../main/contract/index.ts'
import { openRuntime } from '../../main/hosts/runtime/index.ts'
import { openSourcePort, serveInside } from '../../main/hosts/server/index.ts'
import { fakeMachine } from './fake-machine.ts'
import { startScriptedModel } from './scripted-model.ts'

/** A real folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'croft-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** The system's git, without the settings of whoever runs the tests. */
export function runGit(folder, ...args) {
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com']
  return execFileSync('git', [...identity, '-c', 'core.quotePath=false', ...args], {
    cwd: folder,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
  }).trim()
}

/** A runtime in this process, on a scratch home with Ada, her agent Fern and a scripted model. */
export async function startHousehold({
  folder = scratchFolder(),
  provider = {},
  now = systemClock.now,
  machine = fakeMachine(),
} = {}) {
  const home = homeAt(join(folder, 'home'))
  const model = await startScriptedModel()
  const open = () =>
    openRuntime({
      home,
      clock: { now, sleep: async () => {} },
      machine,
      serveInside,
      openSourcePort,
    })
  let runtime = await open()
  onTestFinished(() => Promise.all([runtime.close(), model.close()]))

  /** Every value is checked against the contract on its way out. */
  async function callAs(caller, method, input = {}) {
    const value = unwrap(await runtime.call(caller, method, input))
    return methods[method].output.parse(JSON.parse(JSON.stringify(value)))
  }
  const call = (method, input?) => callAs(runtime.owner(), method, input)

  await call('home.setUp', { name: 'Ada' })
  const connection = { name: 'Scripted', kind: 'openai-compatible', model: 'scripted' }
  await call('providers.add', { ...connection, baseUrl: model.baseUrl, ...provider })
  const fern = await call('agents.create', { name: 'Fern' })
  const vaultPath = (...path) => join(home.vaults, 'fern', ...path)

  return {
    folder,
    home,
    model,
    machine,
    fern,
    call,
    vaultPath,
    runtime: () => runtime,
    git: (...args) => runGit(vaultPath(), ...args),
    as: (agent) => (method, input?) =>
      callAs(runtime.narrow(runtime.owner(), agent), method, input),
    set: (settings) => call('agents.update', { agent: 'Fern', ...settings }),
    write: (path, text, expectedRevision = null) =>
      call('notes.write', { id: `soul://fern/${path}`, text, expectedRevision }),
    read: (path) => call('notes.read', { id: `soul://fern/${path}` }),
    inbox: async () => (await call('inbox.list')).items,

    /** Adds a person, and gives a way to call as them. With `agent`, it calls as that agent of theirs. */
    async addPerson(name, role = 'adult', passcode?) {
      await call('people.add', { name, role, passcode })
      const { token } = await call('people.signIn', { name, passcode })
      const caller = () => runtime.identify(token)
      return {
        token,
        caller,
        call: async (method, input?) => callAs(caller(), method, input),
        as: (agent) => async (method, input?) =>
          callAs(runtime.narrow(caller(), agent), method, input),
      }
    },

    /** Connects another scripted model, under this name. */
    async addModel(name, settings = {}) {
      const server = await startScriptedModel()
      onTestFinished(server.close)
      const { id } = await call('providers.add', {
        ...connection,
        name,
        baseUrl: server.baseUrl,
        ...settings,
      })
      return { ...server, id }
    },

    async restart(whileClosed = () => {}) {
      await runtime.close()
      await whileClosed()
      runtime = await open()
    },

    async talkTo(agent = 'Fern') {
      const { id } = await call('conversations.create', { agent })
      const messages = async () => (await call('conversations.read', { id })).messages
      return {
        id,
        messages,
        say: (text, wait = true) => call('conversations.send', { id, text, wait }),
        wait: () => call('conversations.wait', { id }),
        remarks: async () =>
          (await messages())
            .flatMap(({ blocks }) => blocks)
            .filter(({ type }) => type === 'remark'),
        results: async () =>
          (await messages())
            .flatMap(({ blocks }) => blocks)
            .filter(({ type }) => type === 'tool_result'),
      }
    },

    /** Resolves with the next event of a type. Call it before causing the event. */
    nextEvent(type) {
      return new Promise((resolve) => {
        const unsubscribe = runtime.subscribe(runtime.owner(), (event) => {
          if (event.type !== type) return
          unsubscribe()
          resolve(event)
        })
      })
    },
  }
}
