import { open, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeNewFile } from '../../../base/durable-files.ts'
import { messageOf } from '../../../base/failures.ts'
import { CroftError } from '../../../contract/index.ts'
import { crcOf, files, type ModelFolder, type Seal } from '../model-folder.ts'
import type { Head } from '../protocol.ts'
import { bertConfig, bertGraph } from './bert.ts'
import { debertaConfig, debertaGraph, debertaWindow } from './deberta.ts'
import { readWeights, type Weights } from './safetensors.ts'
import { loadModel } from './session.ts'

/** Makes a graph of the makers' files, and sees that it runs. The caller writes the seal. */
export async function convert(folder: ModelFolder, head: Head): Promise<Seal> {
  const pathOf = (file: keyof typeof files) => join(folder.path, files[file])
  const weights = await open(pathOf('weights'))
  try {
    const config: unknown = JSON.parse(await readFile(pathOf('config'), 'utf8'))
    const { bytes, positions } = graphOf(config, readWeights(weights.fd), head)

    await rm(pathOf('graph'), { force: true })
    await writeNewFile(pathOf('graph'), bytes)
    const seal = {
      graph: await crcOf(pathOf('graph')),
      tokenizer: await crcOf(pathOf('tokenizer')),
      positions,
    }
    const read = await loadModel({ ...folder, seal, window: seal.positions })
    await read(['A trial.'])
    return seal
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) throw error
    const why = messageOf(error).replace(/\.$/, '')
    throw new CroftError('model_damaged', `${folder.title} came in a form of no use: ${why}.`, {
      remedy: 'Install it again. If HF_ENDPOINT names a mirror, try without it.',
    })
  } finally {
    await weights.close()
  }
}

function graphOf(config: unknown, weights: Weights, head: Head) {
  const { data: bert } = bertConfig.safeParse(config)
  if (bert)
    return { bytes: bertGraph(bert, weights, head), positions: bert.max_position_embeddings }

  const { data: deberta } = debertaConfig.safeParse(config)
  if (deberta && head === 'classifier')
    return { bytes: debertaGraph(deberta, weights), positions: debertaWindow(deberta) }
  throw new Error('it is not a BERT or DeBERTa model of the kind that Croft runs')
}
