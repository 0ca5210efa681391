import { excerpt } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import type { Inference } from './encoders.ts'

interface Described {
  id: string
  title: string
  summary: string
  repository: string
  licence: string
  /** Of the download. Once it is converted, it takes a quarter to a half of that. */
  bytes: number
  memoryBytes: number
  /** Whether `models.install` fetches it without being given its name. */
  isDefault: boolean
  isMultilingual: boolean
  /** The most tokens that it was trained to read at once. */
  window: number
}

export interface EmbedderEntry extends Described {
  /** `likeness` compares statements with each other, where `embedding` finds them for questions. */
  purpose: 'embedding' | 'likeness'
  prefixes: Prefixes
  unrelated: number
}

/** Reads two texts together, and gives a logit for each of its labels. */
export interface ClassifierEntry extends Described {
  purpose: 'reranking'
}

export interface EntailmentEntry extends Described {
  purpose: 'entailment'
  /** In the order of its logits. */
  labels: (keyof Inference)[]
}

export type EncoderEntry = EmbedderEntry | ClassifierEntry | EntailmentEntry
export type Prefixes = Record<'query' | 'passage', string>

/** All are ungated BERT or DeBERTa models. Of the embedders that are installed, the last one serves. */
export const catalogue: [EmbedderEntry, ...EncoderEntry[]] = [
  {
    id: 'e5-small-v2',
    title: 'E5 small',
    summary: 'Finds a note by its meaning, in other words than it was written in. For English.',
    repository: 'intfloat/e5-small-v2',
    licence: 'MIT',
    bytes: 134_178_315,
    memoryBytes: 200_000_000,
    isDefault: true,
    isMultilingual: false,
    window: 512,
    purpose: 'embedding',
    prefixes: { query: 'query: ', passage: 'passage: ' },
    unrelated: 0.68,
  },
  {
    id: 'ms-marco-minilm',
    title: 'MiniLM reranker',
    summary: 'Reads the best few results beside the question, and puts them in order. For English.',
    repository: 'cross-encoder/ms-marco-MiniLM-L6-v2',
    licence: 'Apache-2.0',
    bytes: 91_582_788,
    memoryBytes: 100_000_000,
    isDefault: true,
    isMultilingual: false,
    window: 512,
    purpose: 'reranking',
  },
  {
    id: 'all-minilm',
    title: 'MiniLM for statements',
    summary:
      'Notices when an agent speaks of a fact or a rejected idea in other words. For English.',
    repository: 'sentence-transformers/all-MiniLM-L6-v2',
    licence: 'Apache-2.0',
    bytes: 91_335_235,
    memoryBytes: 100_000_000,
    isDefault: true,
    isMultilingual: false,
    window: 256,
    purpose: 'likeness',
    prefixes: { query: '', passage: '' },
    unrelated: 0.1,
  },
  {
    id: 'deberta-nli',
    title: 'DeBERTa for contradictions',
    summary: 'Tells whether what an agent says goes against what you have decided. For English.',
    repository: 'MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli',
    licence: 'MIT',
    bytes: 377_535_382,
    memoryBytes: 400_000_000,
    isDefault: true,
    isMultilingual: false,
    window: 128,
    purpose: 'entailment',
    labels: ['entailment', 'neutral', 'contradiction'],
  },
  {
    id: 'multilingual-minilm',
    title: 'Multilingual MiniLM',
    summary:
      'For a household that writes in other languages. It takes the place of the first three.',
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    licence: 'Apache-2.0',
    bytes: 479_723_763,
    memoryBytes: 600_000_000,
    isDefault: false,
    isMultilingual: true,
    window: 128,
    purpose: 'embedding',
    prefixes: { query: '', passage: '' },
    unrelated: 0.05,
  },
]

export function entryNamed(id: string): EncoderEntry {
  const entry = catalogue.find((each) => each.id === id)
  if (entry) return entry

  throw new CroftError('not_found', `No small model is called "${excerpt(id, 80)}".`, {
    remedy: `Choose one of ${catalogue.map((each) => each.id).join(', ')}.`,
  })
}
