import { toCroftError } from '../../base/failures.ts'
import { createQueue } from '../../base/queue.ts'
import {
  CroftError,
  type EncoderOffer,
  type Failure,
  type Output,
  type Parsed,
} from '../../contract/index.ts'
import type { Downloads } from '../built-in/downloads.ts'
import { catalogue, type EncoderEntry, entryNamed } from './catalogue.ts'
import type { LocalModels } from './local-models.ts'

export interface Installs {
  offers(): Promise<EncoderOffer[]>
  install(input: Parsed<'models.install'>): Promise<Output<'models.install'>>
  /** Pauses one download, or all. */
  pause(model?: string): Promise<void>
  remove(model: string): Promise<void>
  idle(): Promise<void>
}

export function createInstalls(local: LocalModels, downloads: Downloads<EncoderEntry>): Installs {
  /** Deciding what a folder needs and deleting it must not overlap. The downloads themselves do. */
  const changes = createQueue()

  async function offerOf(entry: EncoderEntry): Promise<EncoderOffer> {
    const { id, title, summary, repository, licence, bytes, memoryBytes } = entry
    const download = await downloads.stateOf(entry)
    return {
      ...{ id, title, summary, repository, licence, bytes, memoryBytes, download },
      purpose: entry.purpose,
      isDefault: entry.isDefault,
      installed: local.isInstalled(entry),
      inUse: local.isInUse(entry),
      damage: local.damageOf(entry)?.toJSON(),
    }
  }

  async function discard(entry: EncoderEntry): Promise<void> {
    await downloads.discard(entry)
    local.reread(entry)
  }

  /** Resolves once it has begun. A failure is also kept in the download's state, and in the log. */
  async function begin(entry: EncoderEntry): Promise<{ ended: Promise<Failure | undefined> }> {
    if (await local.examine(entry)) await discard(entry)
    if (local.isInstalled(entry)) return { ended: Promise.resolve(undefined) }

    const whole = downloads.start(entry, () => {
      local.reread(entry)
      return Promise.resolve()
    })
    const failureOf = (error: unknown) => toCroftError(error).toJSON()
    return { ended: whole.then(() => undefined, failureOf) }
  }

  return {
    offers: () => Promise.all(catalogue.map(offerOf)),

    async install({ model, wait }) {
      const first = model === undefined ? catalogue[0] : entryNamed(model)
      const others = catalogue.filter((entry) => !model && entry.isDefault && entry !== first)
      const begun = await Promise.all(
        [first, ...others].map((entry) => changes.run(() => begin(entry))),
      )

      const [failure, ...lesser] = wait ? await Promise.all(begun.map(({ ended }) => ended)) : []
      if (failure) throw CroftError.from(failure)
      const problems = lesser.filter((problem) => problem !== undefined)
      return { ...(await offerOf(first)), fits: true, providerId: null, problems }
    },

    async pause(model) {
      const entries = model === undefined ? catalogue : [entryNamed(model)]
      await changes.run(() => Promise.all(entries.map(downloads.pause)))
    },

    remove: (model) => changes.run(() => discard(entryNamed(model))),

    async idle() {
      await changes.drained()
      await downloads.idle()
    },
  }
}
