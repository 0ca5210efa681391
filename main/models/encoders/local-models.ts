import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { CroftError } from '../../contract/index.ts'
import { thisComputer } from '../locality.ts'
import {
  catalogue,
  type EmbedderEntry,
  type EncoderEntry,
  type EntailmentEntry,
} from './catalogue.ts'
import type { EncoderProcess } from './encoder-process.ts'
import type { Embedder, Entailer, Inference, Reranker } from './encoders.ts'
import { files, type ModelFolder, readSeal, type Seal, verify } from './model-folder.ts'
import type { Reading } from './protocol.ts'

/** The models on this computer's disk. What is known of them is kept, as every search asks. */
export interface LocalModels {
  folderOf(entry: EncoderEntry): ModelFolder
  embedder(): Embedder | undefined
  reranker(): Reranker | undefined
  likeness(): Embedder | undefined
  entailer(): Entailer | undefined
  isInstalled(entry: EncoderEntry): boolean
  isInUse(entry: EncoderEntry): boolean
  /** What was last found wrong with its files. */
  damageOf(entry: EncoderEntry): CroftError | undefined
  /** Reads its seal again, after its folder has changed. */
  reread(entry: EncoderEntry): void
  /** Reads all of its files, and gives what is wrong with them. */
  examine(entry: EncoderEntry): Promise<CroftError | undefined>
  /** Deletes the weights that a crash left beside a finished model. */
  tidy(): void
}

interface Serving {
  entries: EncoderEntry[]
  embedder?: Embedder
  reranker?: Reranker
  likeness?: Embedder
  entailer?: Entailer
}

/** Raise it with any change to how a text is cut, tokenised or pooled. */
const recipe = 1

export function createLocalModels(
  { home, events }: Foundation,
  process: EncoderProcess,
  changed: () => void,
): LocalModels {
  const seals = new Map<EncoderEntry, Seal>()
  const damage = new Map<EncoderEntry, CroftError>()
  let serving: Serving

  const folderOf = ({ id, title }: EncoderEntry) => ({
    title,
    path: join(home.models, 'encoders', id),
  })

  function note(entry: EncoderEntry): void {
    seals.delete(entry)
    damage.delete(entry)
    try {
      const seal = readSeal(folderOf(entry))
      if (seal) seals.set(entry, seal)
    } catch (error) {
      damage.set(entry, toCroftError(error))
    }
  }

  function choose(): Serving {
    const installed = catalogue.filter((entry) => seals.has(entry))
    const embedders = installed.filter((entry) => 'prefixes' in entry)
    const embedding = embedders.findLast((entry) => entry.purpose === 'embedding')
    // A reranker that reads only English would spoil the order of results in another language.
    const reranking = installed.findLast(
      (entry) =>
        entry.purpose === 'reranking' && (entry.isMultilingual || !embedding?.isMultilingual),
    )
    // The multilingual model was made to compare statements, which E5 does badly.
    const likeness = embedders.findLast(
      (entry) => entry.purpose === 'likeness' || entry.isMultilingual,
    )
    const entailment = installed.findLast((entry) => entry.purpose === 'entailment')
    return {
      likeness: likeness && embedderOf(likeness),
      entailer: entailment && entailerOf(entailment),
      entries: [embedding, reranking, likeness, entailment].filter((entry) => entry !== undefined),
      embedder: embedding && embedderOf(embedding),
      reranker: reranking && rerankerOf(reranking),
    }
  }

  function noteDamage(entry: EncoderEntry, error: CroftError): void {
    damage.set(entry, error)
    events.record(null, { type: 'models.changed' })
  }

  async function read(
    entry: EncoderEntry,
    readings: Reading[],
    isUrgent: boolean,
    signal?: AbortSignal,
  ): Promise<Float32Array[]> {
    const seal = seals.get(entry)
    if (!seal) throw new CroftError('no_model', `${entry.title} has been removed.`)

    const model = { ...folderOf(entry), seal, window: entry.window }
    try {
      return await process.run('read', { model, readings, isUrgent }, signal)
    } catch (error) {
      const isNews = !damage.has(entry) && seals.get(entry) === seal
      if (isNews && error instanceof CroftError && error.code === 'model_damaged')
        noteDamage(entry, error)
      throw error
    }
  }

  function idOf(entry: EncoderEntry): string {
    const { graph = 0, tokenizer = 0 } = seals.get(entry) ?? {}
    return `${entry.id}@${recipe}-${graph.toString(16)}-${tokenizer.toString(16)}`
  }

  function embedderOf(entry: EmbedderEntry): Embedder {
    return {
      id: idOf(entry),
      title: entry.title,
      locality: thisComputer,
      unrelated: entry.unrelated,
      embed(texts, role, signal) {
        const readings = texts.map((text): Reading => [entry.prefixes[role] + text])
        return read(entry, readings, role === 'query', signal)
      },
    }
  }

  function rerankerOf(entry: EncoderEntry): Reranker {
    return {
      id: idOf(entry),
      async score(query, passages, signal) {
        const readings = passages.map((passage): Reading => [query, passage])
        return (await read(entry, readings, true, signal)).flatMap(([logit]) => logit ?? [])
      },
    }
  }

  function entailerOf(entry: EntailmentEntry): Entailer {
    return {
      id: idOf(entry),
      infer: async (pairs, isUrgent, signal) =>
        (await read(entry, pairs, isUrgent, signal)).map((logits) => inferenceOf(entry, logits)),
    }
  }

  function reread(entry: EncoderEntry): void {
    note(entry)
    serving = choose()
    process.renew()
    changed()
  }

  catalogue.forEach(note)
  serving = choose()

  return {
    folderOf,
    reread,
    embedder: () => serving.embedder,
    reranker: () => serving.reranker,
    likeness: () => serving.likeness,
    entailer: () => serving.entailer,
    isInstalled: (entry) => seals.has(entry) || damage.has(entry),
    isInUse: (entry) => serving.entries.includes(entry),
    damageOf: (entry) => damage.get(entry),

    async examine(entry) {
      try {
        const seal = readSeal(folderOf(entry))
        if (seal) await verify(folderOf(entry), seal)
        if (damage.has(entry) || seal?.graph !== seals.get(entry)?.graph) reread(entry)
      } catch (error) {
        noteDamage(entry, toCroftError(error))
      }
      return damage.get(entry)
    },

    tidy() {
      for (const entry of seals.keys()) {
        rmSync(join(folderOf(entry).path, files.weights), { force: true })
      }
    },
  }
}

function inferenceOf({ labels }: EntailmentEntry, logits: Float32Array): Inference {
  const highest = Math.max(...logits)
  const odds = Array.from(logits, (logit) => Math.exp(logit - highest))
  const total = odds.reduce((sum, each) => sum + each)
  const shareOf = (label: keyof Inference) => (odds[labels.indexOf(label)] ?? NaN) / total
  return {
    entailment: shareOf('entailment'),
    neutral: shareOf('neutral'),
    contradiction: shareOf('contradiction'),
  }
}
