import { existsSync } from 'node:fs'
import { basename, isAbsolute, join } from 'node:path'
import type { Caller, Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { expandTilde } from '../../base/home/index.ts'
import { newId } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import {
  type BuiltInProvider,
  CroftError,
  describeBytes,
  limits,
  type ModelOffer,
  type Output,
  type Parsed,
} from '../../contract/index.ts'
import { free, type Providers } from '../providers.ts'
import { catalogue, type CatalogueEntry, fits, propose } from './catalogue.ts'
import type { Downloads } from './downloads.ts'
import { type Machine, usableMemory } from './machine.ts'
import { inspectModelFile } from './model-file.ts'

export interface ModelMethodNeeds extends Pick<Foundation, 'home'> {
  providers: Providers
  downloads: Downloads<CatalogueEntry>
  machine: Machine
  admitFile: (path: string) => Promise<string>
  loaded: () => Output<'models.list'>['loaded']
}

export function createModelMethods(needs: ModelMethodNeeds): Handlers<`models.${string}`> {
  const { home, providers, downloads, machine } = needs
  const pathOf = (entry: CatalogueEntry) => join(home.models, entry.file)

  function providerOf(entry: CatalogueEntry, caller: Caller) {
    return providers
      .list(caller)
      .find((provider) => provider.kind === 'built-in' && provider.file === pathOf(entry))
  }

  function addProvider(
    caller: Caller,
    settings: Pick<BuiltInProvider, 'name' | 'model' | 'file' | 'contextWindow' | 'private'>,
  ): BuiltInProvider {
    const usual = { servedWindow: null, vision: false, tools: true, price: free }
    return providers.save(caller, { id: newId(), kind: 'built-in', ...usual, ...settings })
  }

  async function offerOf(entry: CatalogueEntry, caller: Caller): Promise<ModelOffer> {
    const { file: _file, cores: _cores, ...shown } = entry
    const download = await downloads.stateOf(entry)
    const installed = !download && existsSync(pathOf(entry))
    const providerId = (installed ? providerOf(entry, caller)?.id : null) ?? null
    return { ...shown, fits: fits(entry, machine), providerId, download }
  }

  async function install({ model, wait }: Parsed<'models.install'>, caller: Caller) {
    const entry = model === undefined ? (propose(machine) ?? catalogue[0]) : entryNamed(model)
    requireMemory(entry, machine)

    async function adopt(): Promise<void> {
      const file = pathOf(entry)
      await inspectModelFile(file)
      if (providerOf(entry, caller)) return
      addProvider(caller, {
        name: entry.title,
        model: entry.id,
        file,
        contextWindow: null,
        private: false,
      })
    }

    // A file that is missing or damaged is fetched again, for the same provider.
    const [inPlace] = await Promise.allSettled([adopt()])
    if (inPlace.status === 'fulfilled') await downloads.discard(entry)
    else if (wait) await downloads.start(entry, adopt)
    // Its failure is kept in the download's state, and in the log.
    else downloads.start(entry, adopt).catch(() => undefined)

    return offerOf(entry, caller)
  }

  async function addFile(input: Parsed<'models.addFile'>, caller: Caller) {
    const path = absolutePath(input.path)
    const file = await needs.admitFile(path)
    if (!existsSync(file)) {
      throw new CroftError('not_found', `There is no file at ${path}.`, {
        remedy: 'Check the path.',
      })
    }
    await inspectModelFile(file)

    const model = basename(path).replace(/(?<=.)\.gguf$/i, '')
    const { name = excerpt(model, limits.nameCharacters), contextWindow = null } = input
    return addProvider(caller, {
      name,
      model,
      file,
      contextWindow,
      private: input.private ?? false,
    })
  }

  return {
    'models.install': install,
    'models.addFile': addFile,

    async 'models.list'(_input, caller) {
      const loaded = needs.loaded()
      const isTheirs = providers.list(caller).some(({ id }) => id === loaded?.providerId)

      return {
        offers: await Promise.all(catalogue.map((entry) => offerOf(entry, caller))),
        proposed: propose(machine)?.id ?? null,
        memoryBytes: machine.memoryBytes,
        freeDiskBytes: await machine.freeDiskBytes(
          existsSync(home.models) ? home.models : home.root,
        ),
        loaded: isTheirs ? loaded : null,
      }
    },

    async 'models.cancel'({ model, discard }, caller) {
      const entry = entryNamed(model)
      await (discard ? downloads.discard(entry) : downloads.pause(entry))
      return offerOf(entry, caller)
    },
  }
}

function entryNamed(id: string): CatalogueEntry {
  const entry = catalogue.find((each) => each.id === id)
  if (entry) return entry

  throw new CroftError('not_found', `No model on offer is called "${excerpt(id, 80)}".`, {
    remedy: `Choose one of ${catalogue.map((each) => each.id).join(', ')}.`,
  })
}

function requireMemory(entry: CatalogueEntry, machine: Machine): void {
  if (fits(entry, machine)) return

  const [needed, spare] = [entry.memoryBytes, usableMemory(machine)].map(describeBytes)
  const message = `${entry.title} needs about ${needed} of memory, and this computer can spare ${spare}.`
  throw new CroftError('out_of_memory', message, {
    remedy: 'Choose a smaller model, or connect a model server.',
  })
}

/** File managers copy a path with quotes around it. */
function absolutePath(given: string): string {
  const path = expandTilde(given.trim().replace(/^(["'])(.*)\1$/, '$2'))
  if (isAbsolute(path) && !path.includes('\0')) return path

  throw new CroftError('invalid_input', `"${excerpt(given, 200)}" is not a full path.`, {
    remedy: 'Give the whole path of the file, or start it with ~.',
  })
}
