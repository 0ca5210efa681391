import type { ScriptedHub } from './scripted-hub.ts'

const [width, inner, positions] = [16, 32, 64]
const letters = [...'abcdefghijklmnopqrstuvwxyz']
const words = ['[UNK]', '[CLS]', '[SEP]', ...letters, ...letters.map((letter) => `##${letter}`)]

const config = {
  model_type: 'bert',
  hidden_act: 'gelu',
  hidden_size: width,
  intermediate_size: inner,
  num_attention_heads: 2,
  num_hidden_layers: 1,
  max_position_embeddings: positions,
  type_vocab_size: 2,
  vocab_size: words.length,
  layer_norm_eps: 1e-12,
  id2label: { 0: 'relevant' },
}

export const tinyTokenizer = {
  added_tokens: [],
  normalizer: { type: 'BertNormalizer', clean_text: true, lowercase: true },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
  decoder: null,
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: Object.fromEntries(words.map((word, id) => [word, id])),
  },
}

function shapes(): [string, number[]][] {
  const layer = (name: string, ...shape: number[]): [string, number[]][] => [
    [`${name}.weight`, shape],
    [`${name}.bias`, shape.slice(0, 1)],
  ]
  const block = 'bert.encoder.layer.0'
  const squares = ['self.query', 'self.key', 'self.value', 'output.dense']

  return [
    ['bert.embeddings.word_embeddings.weight', [words.length, width]],
    ['bert.embeddings.position_embeddings.weight', [positions, width]],
    ['bert.embeddings.token_type_embeddings.weight', [2, width]],
    ...layer('bert.embeddings.LayerNorm', width),
    ...squares.flatMap((name) => layer(`${block}.attention.${name}`, width, width)),
    ...layer(`${block}.attention.output.LayerNorm`, width),
    ...layer(`${block}.intermediate.dense`, inner, width),
    ...layer(`${block}.output.dense`, width, inner),
    ...layer(`${block}.output.LayerNorm`, width),
    ...layer('bert.pooler.dense', width, width),
    ...layer('classifier', 1, width),
  ]
}

/** The weights of a BERT that really runs and knows nothing, in safetensors format. */
export function tinyWeights(seed = 1): Buffer {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.5
  const numbers: number[] = []
  const header = shapes().map(([name, shape]) => {
    const start = numbers.length * 4
    numbers.push(...Array.from({ length: shape.reduce((all, each) => all * each) }, random))
    return [name, { dtype: 'F32', shape, data_offsets: [start, numbers.length * 4] }]
  })

  const json = Buffer.from(JSON.stringify(Object.fromEntries(header)))
  const parts = [BigUint64Array.of(BigInt(json.length)), json, Float32Array.from(numbers)]
  return Buffer.concat(parts.map((it) => Buffer.from(it.buffer, it.byteOffset, it.byteLength)))
}

/** Has a hub serve that model in the place of each of the small ones. */
export function serveTinyBert(hub: ScriptedHub): void {
  hub.replace(tinyWeights())
  hub.others['config.json'] = JSON.stringify(config)
  hub.others['tokenizer.json'] = JSON.stringify(tinyTokenizer)
}
