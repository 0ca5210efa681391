import { createReadStream, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { isMissing, unlessMissing } from '../../base/failures.ts'
import { isObject, jsonOrText } from '../../base/json.ts'
import { CroftError } from '../../contract/index.ts'

/** The seal is written last, so a folder without one is a download that has not ended. */
export const files = {
  config: 'config.json',
  tokenizer: 'tokenizer.json',
  weights: 'model.safetensors',
  graph: 'model.onnx',
  seal: 'seal.json',
} as const

/** The CRC-32 of each file that a model runs from, which is quick enough to check at every load. */
export interface Seal {
  graph: number
  tokenizer: number
  /** The most tokens that its graph has positions for. */
  positions: number
}

export interface ModelFolder {
  title: string
  path: string
}

export function damaged({ title, path }: ModelFolder, file: string, fault: string): CroftError {
  return new CroftError('model_damaged', `${title} cannot be used: ${join(path, file)} ${fault}.`, {
    remedy: 'Install it again, in Settings under Recall or with croft encoders install.',
  })
}

/** Undefined where the model is not installed. */
export function readSeal(folder: ModelFolder): Seal | undefined {
  let seal: unknown
  try {
    seal = jsonOrText(readFileSync(join(folder.path, files.seal), 'utf8'))
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }

  const { graph, tokenizer, positions } = isObject(seal) ? seal : {}
  if (typeof graph === 'number' && typeof tokenizer === 'number' && typeof positions === 'number')
    return { graph, tokenizer, positions }
  throw damaged(folder, files.seal, 'is damaged')
}

/** Fails unless the files are as they were sealed. It reads in slices, so any thread may call it. */
export async function verify(folder: ModelFolder, seal: Seal): Promise<void> {
  for (const part of ['graph', 'tokenizer'] as const) {
    const found = await unlessMissing(crcOf(join(folder.path, files[part])))
    if (found === seal[part]) continue
    throw damaged(folder, files[part], found === undefined ? 'is missing' : 'is damaged')
  }
}

export async function crcOf(path: string): Promise<number> {
  let crc = 0
  for await (const chunk of createReadStream(path, { highWaterMark: 1024 * 1024 })) {
    crc = crc32(chunk as Buffer, crc)
  }
  return crc
}
