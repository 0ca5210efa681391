import { createWriteStream, existsSync } from 'node:fs'
import { mkdir, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import envPaths from 'env-paths'

export const cacheFolder = envPaths('croft', { suffix: '' }).cache

const chatFiles = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
]

/** The folder that holds a model from Hugging Face, fetched once. */
export async function downloadModel(repository: string, files = chatFiles): Promise<string> {
  const folder = join(cacheFolder, 'models', repository)

  for (const file of files) {
    const path = join(folder, file)
    if (existsSync(path)) continue

    const url = `https://huggingface.co/${repository}/resolve/main/${file}`
    console.log(`Downloading ${url}.`)
    const { ok, status, body } = await fetch(url)
    if (!ok || !body) throw new Error(`${url} answered with HTTP ${status}.`)

    await mkdir(dirname(path), { recursive: true })
    await pipeline(body, createWriteStream(`${path}.part`))
    await rename(`${path}.part`, path)
  }
  return folder
}
