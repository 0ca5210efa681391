import { z } from 'zod'
import type { Head } from '../protocol.ts'
import { createGraph } from './onnx-graph.ts'
import type { Weights } from './safetensors.ts'

const count = z.int().positive()

export const bertConfig = z.object({
  model_type: z.literal('bert'),
  hidden_act: z.literal('gelu'),
  position_embedding_type: z.literal('absolute').optional(),
  hidden_size: count,
  intermediate_size: count,
  num_attention_heads: count,
  num_hidden_layers: count,
  max_position_embeddings: count,
  type_vocab_size: count,
  vocab_size: count,
  layer_norm_eps: z.number(),
  id2label: z.record(z.string(), z.string()).optional(),
})
type BertConfig = z.infer<typeof bertConfig>

/** Processors without VNNI add two products in 16 bits, which larger weights would overflow. */
const largestWeight = 64
const largestByte = 127

/** BERT for one text at a time, so it needs no padding and no mask. Its weights take a byte each. */
export function bertGraph(config: BertConfig, weights: Weights, head: Head): Uint8Array {
  const { input, constant, node, nodeWithOutputs, finish } = createGraph()
  const { hidden_size: width, intermediate_size: inner } = config
  const exact = (name: string, shape: number[]) => constant(weights(name, shape), shape)

  function lookUp(name: string, rows: number, indices: string): string {
    const table = weights(`embeddings.${name}_embeddings.weight`, [rows, width])
    if (name !== 'word') return node('Gather', [constant(table, [rows, width]), indices])

    const { bytes, scales } = quantised(table, width, largestByte)
    const chosen = node('Gather', [constant(bytes, [rows, width]), indices])
    const scale = node('Gather', [constant(scales, [rows, 1]), indices])
    return node('Mul', [node('Cast', [chosen], { to: 1 }), scale])
  }

  function normalised(name: string, one: string, other: string): string {
    const learned = ['weight', 'bias'].map((part) => exact(`${name}.LayerNorm.${part}`, [width]))
    const epsilon = { float: config.layer_norm_eps }
    return node('LayerNormalization', [node('Add', [one, other]), ...learned], { epsilon })
  }

  /** Several layers that read the same value are one product, with their results side by side. */
  function dense(names: string[], value: string, from: number, to: number): string {
    const all = (part: string, shape: number[]) =>
      joined(names.map((name) => weights(`${name}.${part}`, shape)))
    const { bytes, scales } = quantised(all('weight', [to, from]), from, largestWeight)
    const columns = to * names.length

    return node('com.microsoft:DynamicQuantizeMatMul', [
      value,
      constant(transposed(bytes, from), [from, columns]),
      constant(scales, [columns]),
      '',
      constant(all('bias', [to]), [columns]),
    ])
  }

  function layer(name: string, value: string): string {
    const parts = ['query', 'key', 'value'].map((part) => `${name}.attention.self.${part}`)
    const split = nodeWithOutputs(3, 'Split', [dense(parts, value, width, width)], { axis: 2 })
    const attended = node('com.microsoft:MultiHeadAttention', split, {
      num_heads: config.num_attention_heads,
    })
    const mixed = dense([`${name}.attention.output.dense`], attended, width, width)
    const middle = normalised(`${name}.attention.output`, mixed, value)

    const wide = dense([`${name}.intermediate.dense`], middle, width, inner)
    const narrow = dense([`${name}.output.dense`], node('com.microsoft:Gelu', [wide]), inner, width)
    return normalised(`${name}.output`, narrow, middle)
  }

  function classified(value: string): string {
    const linear = (name: string, from: string, to: number) =>
      node('Gemm', [from, exact(`${name}.weight`, [to, width]), exact(`${name}.bias`, [to])], {
        transB: 1,
      })
    const first = node('Gather', [value, constant(Int32Array.of(0), [])], { axis: 1 })
    const pooled = node('Tanh', [linear('pooler.dense', first, width)])
    return linear('classifier', pooled, config.id2label ? Object.keys(config.id2label).length : 2)
  }

  const meanOf = (value: string) =>
    node('LpNormalization', [node('ReduceMean', [value], { axes: [1], keepdims: 0 })])

  const words = lookUp('word', config.vocab_size, input('tokens'))
  const segments = lookUp('token_type', config.type_vocab_size, input('segments'))
  const places = lookUp('position', config.max_position_embeddings, input('places'))
  let value = normalised('embeddings', node('Add', [words, segments]), places)
  for (let index = 0; index < config.num_hidden_layers; index++) {
    value = layer(`encoder.layer.${index}`, value)
  }
  return finish(head === 'mean' ? meanOf(value) : classified(value))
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
