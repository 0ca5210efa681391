import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { replaceFile } from '../../base/durable-files.ts'
import { CroftError, type Download } from '../../contract/index.ts'
import type { Carrier } from '../built-in/downloads.ts'
import {
  keptBytes,
  sizeOf,
  type Transfer,
  transferFile,
  type TransferNeeds,
} from '../built-in/transfer.ts'
import type { EncoderEntry } from './catalogue.ts'
import type { EncoderProcess } from './encoder-process.ts'
import { files, type ModelFolder } from './model-folder.ts'

interface CarrierNeeds extends Omit<TransferNeeds, 'folder'> {
  folderOf(entry: EncoderEntry): ModelFolder
  newProcess(): EncoderProcess
}

type UnderWay = Pick<Transfer, 'signal' | 'report'>

/** Fetches a model's files as its makers published them, and converts them on this computer. */
export function createCarrier(needs: CarrierNeeds): Carrier<EncoderEntry> {
  const { folderOf } = needs
  const pathOf = (entry: EncoderEntry, file: string) => join(folderOf(entry).path, file)
  const discard = (entry: EncoderEntry) => rm(pathOf(entry, ''), { recursive: true, force: true })

  /** Progress is that of the weights, beside which the other files are next to nothing. */
  async function fetchFiles(entry: EncoderEntry, { signal, report }: UnderWay): Promise<void> {
    const unreported = (_change: Partial<Download>) => undefined
    for (const file of [files.config, files.tokenizer, files.weights]) {
      if (existsSync(pathOf(entry, file))) continue

      const isSmall = file !== files.weights
      await transferFile(
        { ...needs, folder: folderOf(entry).path },
        { entry: { ...entry, file, isSmall }, signal, report: isSmall ? unreported : report },
      )
    }
  }

  return {
    discard,

    async bring(entry, underWay) {
      const { signal, report } = underWay
      // A process of its own, so that searches go on and the memory comes back afterwards.
      const converter = needs.newProcess()
      try {
        // Nothing is downloaded that this computer could not run.
        await converter.run('probe', null, signal)
        await fetchFiles(entry, underWay)

        report({ state: 'verifying' })
        const head = 'prefixes' in entry ? 'mean' : 'classifier'
        const seal = await converter.run('convert', { folder: folderOf(entry), head }, signal)
        await replaceFile(pathOf(entry, files.seal), JSON.stringify(seal))
        await rm(pathOf(entry, files.weights))
      } catch (error) {
        if (error instanceof CroftError && error.code === 'model_damaged') await discard(entry)
        throw error
      } finally {
        await converter.close()
      }
    },

    async keptBytes(entry) {
      if (existsSync(pathOf(entry, files.seal))) return undefined
      const whole = await sizeOf(pathOf(entry, files.weights))
      return whole || keptBytes(folderOf(entry).path, { ...entry, file: files.weights })
    },
  }
}
