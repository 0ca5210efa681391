import { readFile } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import type * as Runtime from 'onnxruntime-node'
import { messageOf, systemCode } from '../../../base/failures.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { damaged, files, verify } from '../model-folder.ts'
import type { Reading, SealedModel } from '../protocol.ts'
import { createTokeniser } from './tokens.ts'

export type LoadedModel = (reading: Reading) => Promise<Float32Array>

/** A small model gains little from more, and the other cores are for the window and the search. */
const threads = Math.max(1, Math.min(4, Math.floor(availableParallelism() / 2)))

export async function loadRuntime(): Promise<typeof Runtime> {
  try {
    return await import('onnxruntime-node')
  } catch (error) {
    const where = `${process.platform} ${process.arch}`
    const why = excerpt(messageOf(error).replace(/\nRequire stack:.*/s, ''), 200).replace(/\.$/, '')
    const message = `onnxruntime-node, which runs the small models, does not load on ${where}: ${why}.`
    // Its install script downloads CUDA libraries, and npm drops the package if that fails.
    const isMissing = systemCode(error) === 'ERR_MODULE_NOT_FOUND'
    const reinstall = isMissing ? 'install Croft again with ONNXRUNTIME_NODE_INSTALL=skip, or ' : ''
    throw new CroftError('model_crashed', message, {
      remedy: `Search goes on by keywords. To search by meaning, ${reinstall}choose an embedding server.`,
    })
  }
}

export async function loadModel(model: SealedModel): Promise<LoadedModel> {
  const [{ InferenceSession, Tensor }] = await Promise.all([
    loadRuntime(),
    verify(model, model.seal),
  ])
  const definition = JSON.parse(await readFile(join(model.path, files.tokenizer), 'utf8')) as object
  const tokenise = createTokeniser(definition, Math.min(model.window, model.seal.positions))
  const session = await InferenceSession.create(join(model.path, files.graph), {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    // Threads that spin save a millisecond on an idle computer, and lose many on a busy one.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  })
  const row = (numbers: number[]) => new Tensor(Int32Array.from(numbers), [1, numbers.length])

  return async (reading) => {
    const { ids, segments } = tokenise(reading)
    const feeds = { tokens: row(ids), segments: row(segments), places: row([...ids.keys()]) }
    const result = Object.values(await session.run(feeds))[0]?.data
    if (result instanceof Float32Array && result.every(Number.isFinite)) return result.slice()
    throw damaged(model, files.graph, 'gives results that are not numbers')
  }
}
