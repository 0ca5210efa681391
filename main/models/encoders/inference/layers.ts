import { z } from 'zod'
import type { Graph } from './onnx-graph.ts'
import type { Weights } from './safetensors.ts'

const count = z.int().positive()

export const commonConfig = z.object({
  hidden_act: z.literal('gelu'),
  hidden_size: count,
  intermediate_size: count,
  num_attention_heads: count,
  num_hidden_layers: count,
  max_position_embeddings: count,
  vocab_size: count,
  layer_norm_eps: z.number(),
  id2label: z.record(z.string(), z.string()).optional(),
})

/** The parts that BERT and DeBERTa have in common. Each gives the name of its result. */
export interface Layers {
  words(tokens: string): string
  normalised(name: string, value: string): string
  /** Several layers that read the same value are one product, with their results side by side. */
  dense(names: string[], value: string, from: number, to: number): string
  /** All of a layer that follows its attention. */
  afterAttention(name: string, attended: string, value: string): string
  classified(value: string, activation: string): string
}

/** Processors without VNNI add two products in 16 bits, which larger weights would overflow. */
const largestWeight = 64
const largestByte = 127

/** ONNX Runtime's name for multiplying in 8-bit integers. */
const inBytes = 4
const blockSizes = [128, 64, 32, 16]

/**
 * Their large weights take a byte each, and so do the values that are multiplied by them. Those are
 * scaled all at once, or by the block, which is slower but keeps a few huge ones from drowning the rest.
 */
export function createLayers(
  { constant, node }: Graph,
  config: z.infer<typeof commonConfig>,
  weights: Weights,
  scaling: 'whole' | 'block',
): Layers {
  const { hidden_size: width, intermediate_size: inner } = config
  const exact = (name: string, shape: number[]) => constant(weights(name, shape), shape)

  const normalised: Layers['normalised'] = (name, value) => {
    const learned = ['weight', 'bias'].map((part) => exact(`${name}.LayerNorm.${part}`, [width]))
    const epsilon = { float: config.layer_norm_eps }
    return node('LayerNormalization', [value, ...learned], { epsilon })
  }

  function blockProduct(value: string, matrix: Float32Array, from: number, bias: string): string {
    const size = blockSizes.find((each) => from % each === 0)
    if (!size) throw new Error(`its layers of ${from} cannot be cut into blocks`)

    const { bytes, scales } = quantised(matrix, size, largestByte)
    const unsigned = new Uint8Array(bytes.buffer)
    for (let at = 0; at < bytes.length; at++) unsigned[at] = (bytes[at] ?? 0) + 128
    const [columns, blocks] = [matrix.length / from, from / size]
    const stored = [
      constant(unsigned, [columns, blocks, size]),
      constant(scales, [columns, blocks]),
    ]
    return node('com.microsoft:MatMulNBits', [value, ...stored, '', '', bias], {
      K: from,
      N: columns,
      bits: 8,
      block_size: size,
      accuracy_level: inBytes,
    })
  }

  const dense: Layers['dense'] = (names, value, from, to) => {
    const all = (part: string, shape: number[]) =>
      joined(names.map((name) => weights(`${name}.${part}`, shape)))
    const matrix = all('weight', [to, from])
    const columns = to * names.length
    const bias = constant(all('bias', [to]), [columns])
    if (scaling === 'block') return blockProduct(value, matrix, from, bias)

    const { bytes, scales } = quantised(matrix, from, largestWeight)
    return node('com.microsoft:DynamicQuantizeMatMul', [
      value,
      constant(transposed(bytes, from), [from, columns]),
      constant(scales, [columns]),
      '',
      bias,
    ])
  }

  return {
    normalised,
    dense,

    words(tokens) {
      const shape = [config.vocab_size, width]
      const table = weights('embeddings.word_embeddings.weight', shape)
      const { bytes, scales } = quantised(table, width, largestByte)
      const chosen = node('Gather', [constant(bytes, shape), tokens])
      const scale = node('Gather', [constant(scales, [scales.length, 1]), tokens])
      return node('Mul', [node('Cast', [chosen], { to: 1 }), scale])
    },

    afterAttention(name, attended, value) {
      const mixed = dense([`${name}.attention.output.dense`], attended, width, width)
      const middle = normalised(`${name}.attention.output`, node('Add', [mixed, value]))

      const wide = dense([`${name}.intermediate.dense`], middle, width, inner)
      const active = node('com.microsoft:Gelu', [wide])
      const narrow = dense([`${name}.output.dense`], active, inner, width)
      return normalised(`${name}.output`, node('Add', [narrow, middle]))
    },

    classified(value, activation) {
      const linear = (name: string, from: string, to: number) =>
        node('Gemm', [from, exact(`${name}.weight`, [to, width]), exact(`${name}.bias`, [to])], {
          transB: 1,
        })
      const first = node('Gather', [value, constant(Int32Array.of(0), [])], { axis: 1 })
      const pooled = node(activation, [linear('pooler.dense', first, width)])
      return linear('classifier', pooled, config.id2label ? Object.keys(config.id2label).length : 2)
    },
  }
}

/** Each row gets a scale of its own. */
function quantised(matrix: Float32Array, rowLength: number, largest: number) {
  const bytes = new Int8Array(matrix.length)
  const scales = new Float32Array(matrix.length / rowLength)

  for (let row = 0; row < scales.length; row++) {
    const [start, end] = [row * rowLength, (row + 1) * rowLength]
    let peak = 0
    for (let at = start; at < end; at++) peak = Math.max(peak, Math.abs(matrix[at] ?? 0))
    if (!Number.isFinite(peak)) throw new Error('some of its weights are not numbers')

    const scale = peak / largest || 1
    scales[row] = scale
    for (let at = start; at < end; at++) bytes[at] = Math.round((matrix[at] ?? 0) / scale)
  }
  return { bytes, scales }
}

function transposed(matrix: Int8Array, rowLength: number): Int8Array {
  const rows = matrix.length / rowLength
  const turned = new Int8Array(matrix.length)
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < rowLength; column++) {
      turned[column * rows + row] = matrix[row * rowLength + column] ?? 0
    }
  }
  return turned
}

function joined(parts: Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((sum, { length }) => sum + length, 0))
  parts.forEach((part, index) => whole.set(part, index * part.length))
  return whole
}
