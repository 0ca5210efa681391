import type { Caller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { createDownloads } from '../built-in/downloads.ts'
import { createHub } from '../built-in/hub.ts'
import type { BuiltInNeeds } from '../built-in/index.ts'
import { thisMachine } from '../built-in/machine.ts'
import { defaultWaits } from '../built-in/waits.ts'
import { createCarrier } from './carrier.ts'
import { checkEncoders } from './checkups.ts'
import { createEncoderProcess } from './encoder-process.ts'
import type { Encoders } from './encoders.ts'
import { createInstalls, type Installs } from './installs.ts'
import { createLocalModels } from './local-models.ts'
import { type ChoiceNeeds, createServerChoices } from './server-choices.ts'

export interface ManagedEncoders extends Encoders, Pick<Installs, 'install'> {
  handlers: Handlers<`encoders.${string}`>
}

export type EncoderNeeds = Foundation &
  ChoiceNeeds &
  Pick<BuiltInNeeds, 'environment' | 'machine' | 'waits'>

export function createEncoders(needs: EncoderNeeds): ManagedEncoders {
  const { environment = process.env, machine = thisMachine() } = needs
  const waits = { ...defaultWaits, ...needs.waits }
  const listeners: (() => void)[] = []
  const changed = () => listeners.forEach((listener) => listener())

  const newProcess = () => createEncoderProcess(environment, waits)
  const reader = newProcess()
  const local = createLocalModels(needs, reader, changed)
  const hub = createHub(environment, waits.stallMs)
  const carrier = createCarrier({ ...needs, hub, machine, newProcess, folderOf: local.folderOf })
  const downloads = createDownloads(needs, carrier)
  const installs = createInstalls(local, downloads)
  const servers = createServerChoices(needs, changed)

  async function overview({ person }: Caller, change?: Promise<void>) {
    await change
    return { offers: await installs.offers(), server: servers.describe(person.id) }
  }

  return {
    embedderFor: (personId) => servers.embedderFor(personId) ?? local.embedder(),
    localEmbedder: local.embedder,
    reranker: local.reranker,
    likeness: local.likeness,
    entailer: local.entailer,
    onChange: (listener) => void listeners.push(listener),
    install: installs.install,
    idle: installs.idle,
    recover: local.tidy,
    check: () => checkEncoders(local, newProcess()),

    handlers: {
      'encoders.list': (_input, caller) => overview(caller),
      'encoders.cancel': ({ model }, caller) => overview(caller, installs.pause(model)),
      'encoders.remove': ({ model }, caller) => overview(caller, installs.remove(model)),
      'encoders.useServer': (input, caller) => overview(caller, servers.choose(input, caller)),
      'encoders.leaveServer'(_input, caller) {
        servers.forget(caller.person.id)
        return overview(caller)
      },
    },

    async close() {
      await Promise.all([downloads.close(), reader.close()])
    },
  }
}
