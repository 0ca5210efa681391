import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Caller } from '../../main/base/caller.ts'
import { openFoundation } from '../../main/base/foundation.ts'
import { homeAt } from '../../main/base/home/index.ts'
import { methods } from '../../main/contract/index.ts'
import { type BuiltInNeeds, createBuiltIn } from '../../main/models/built-in/index.ts'
import { type Machine, thisMachine } from '../../main/models/built-in/machine.ts'
import { createProviders } from '../../main/models/providers.ts'
import type { ModelRequest, Progress } from '../../main/models/requests.ts'
import { createEventLog } from './event-log.ts'
import { startScriptedHub } from './scripted-hub.ts'

type Options = Partial<Omit<BuiltInNeeds, 'machine'>> & { machine?: Partial<Machine> }

/** A second thread makes a busy machine many times slower. */
const engineSettings = { CROFT_MODEL_THREADS: '1', NODE_LLAMA_CPP_GPU: 'false' }
const laptop = { memoryBytes: 16e9, cores: 8, surelyHasGpu: false }

/** The built-in backend alone, in a scratch home, with a scripted hub and a clock that never waits. */
export async function openBuiltIn(options: Options = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'croft-built-in-')))
  const home = homeAt(folder)
  const foundation = openFoundation(home, { now: () => new Date(), sleep: async () => {} })
  const owner: Caller = { person: { id: 'robin', name: 'Robin', role: 'owner' } }
  foundation.store.run(
    `INSERT INTO people (id, name, role, created_at) VALUES ('robin', 'Robin', 'owner', '')`,
  )
  const log = createEventLog()
  foundation.events.subscribe(owner.person.id, log.add)

  const hub = await startScriptedHub()
  const providers = createProviders(foundation, () => true)
  const start = () =>
    createBuiltIn({
      ...foundation,
      providers,
      admitFile: async (path) => path,
      ...options,
      environment: {
        ...process.env,
        ...engineSettings,
        HF_ENDPOINT: hub.url,
        ...options.environment,
      },
      machine: { ...thisMachine(), ...laptop, ...options.machine },
    })

  const layer = {
    home,
    hub,
    log,
    builtIn: start(),
    providers: () => providers.list(owner),
    async call(name: string, input: object = {}) {
      return layer.builtIn.handlers[name](methods[name].input.parse(input), owner)
    },
    async restart() {
      await layer.builtIn.close()
      layer.builtIn = start()
    },
    /** Saves a file, and gives its full path. */
    save(name: string, content: Buffer | string) {
      writeFileSync(join(folder, name), content)
      return join(folder, name)
    },
    ask(provider, request: Partial<ModelRequest> = {}, progress: Partial<Progress> = {}) {
      const messages = [{ role: 'user', blocks: [{ type: 'text', text: 'Hi' }] }]
      return layer.builtIn.complete(
        provider,
        { identity: 'I am Ada.', facts: '', messages, tools: [], ...request },
        { signal: new AbortController().signal, onDelta() {}, onStrain() {}, ...progress },
      )
    },
  }

  onTestFinished(async () => {
    await layer.builtIn.close()
    await hub.close()
    foundation.store.close()
    await rm(folder, { recursive: true })
  })
  return layer
}
