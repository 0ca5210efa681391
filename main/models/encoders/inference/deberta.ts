import { z } from 'zod'
import { commonConfig, createLayers } from './layers.ts'
import { createGraph } from './onnx-graph.ts'
import type { Weights } from './safetensors.ts'

/** Version 3, which has version 2's name and these settings. */
export const debertaConfig = commonConfig.extend({
  model_type: z.literal('deberta-v2'),
  relative_attention: z.literal(true),
  share_att_key: z.literal(true),
  position_biased_input: z.literal(false),
  norm_rel_ebd: z.literal('layer_norm'),
  pos_att_type: z.array(z.enum(['p2c', 'c2p'])).length(2),
  pooler_hidden_act: z.literal('gelu'),
  type_vocab_size: z.literal(0),
  position_buckets: z.int().positive().multipleOf(2),
  conv_kernel_size: z.literal(0).optional(),
})
type DebertaConfig = z.infer<typeof debertaConfig>

/** Within this many tokens, each distance has a vector of its own. Longer ones would share. */
export const debertaWindow = (config: DebertaConfig): number => config.position_buckets / 2

/**
 * A DeBERTa classifier for one reading at a time. It knows no places, only distances: a token's
 * attention to another is raised by how its query, and the other's key, suit the distance between.
 */
export function debertaGraph(config: DebertaConfig, weights: Weights): Uint8Array {
  const graph = createGraph()
  const { input, constant, node, nodeWithOutputs, finish } = graph
  const layers = createLayers(graph, config, weights, 'block')
  const { hidden_size: width, num_attention_heads: heads } = config
  const window = debertaWindow(config)
  const scale = 1 / Math.sqrt((3 * width) / heads)
  const distances = distanceVectors(config, weights)

  const whole = (number: number) => constant(Int32Array.of(number), [])
  const places = input('places')
  const last = node('ReduceMax', [places], { keepdims: 0 })
  const occurring = node('Range', [
    node('Sub', [whole(window - 1), last]),
    node('Add', [whole(window), last]),
    whole(1),
  ])
  const everyHead = node('Add', [constant(new Int32Array(heads), [1, heads, 1, 1]), last])
  const apart = node('Sub', [node('Transpose', [places]), places])
  const [fromQuery, fromKey] = [node('Add', [everyHead, apart]), node('Sub', [everyHead, apart])]
  const inHeads = constant(BigInt64Array.of(1n, -1n, BigInt(heads), BigInt(width / heads)), [4])

  /** How well each token's vector suits its distance to each other token, for each head. */
  function suited(vectors: string, projection: string, chosen: string): string {
    const shape = [heads, 2 * window - 1, width / heads]
    const table = constant(projected(distances, projection, config, weights), shape)
    const own = node('Transpose', [node('Reshape', [vectors, inHeads])], { perm: [0, 2, 1, 3] })
    const all = node(
      'com.microsoft:FusedMatMul',
      [own, node('Gather', [table, occurring], { axis: 1 })],
      { transB: 1, alpha: { float: scale } },
    )
    return node('GatherElements', [all, chosen], { axis: 3 })
  }

  function layer(name: string, value: string): string {
    const part = (which: string) => `${name}.attention.self.${which}_proj`
    const all = layers.dense(['query', 'key', 'value'].map(part), value, width, width)
    const [queries = '', keys = '', values = ''] = nodeWithOutputs(3, 'Split', [all], { axis: 2 })
    const raised = node('Add', [
      suited(queries, part('key'), fromQuery),
      node('Transpose', [suited(keys, part('query'), fromKey)], { perm: [0, 1, 3, 2] }),
    ])
    const attended = node(
      'com.microsoft:MultiHeadAttention',
      [queries, keys, values, '', '', raised],
      { num_heads: heads, scale: { float: scale } },
    )
    return layers.afterAttention(name, attended, value)
  }

  // Every graph is fed alike, though this one has no use for segments.
  input('segments')
  let value = layers.normalised('embeddings', layers.words(input('tokens')))
  for (let index = 0; index < config.num_hidden_layers; index++) {
    value = layer(`encoder.layer.${index}`, value)
  }
  return finish(layers.classified(value, 'com.microsoft:Gelu'))
}

/** One for each distance within the window, from the furthest back to the furthest ahead. */
function distanceVectors(config: DebertaConfig, weights: Weights): Float32Array[] {
  const { hidden_size: width, position_buckets: middle } = config
  const table = weights('encoder.rel_embeddings.weight', [2 * middle, width])
  const gain = weights('encoder.LayerNorm.weight', [width])
  const bias = weights('encoder.LayerNorm.bias', [width])
  const furthest = debertaWindow(config) - 1

  return Array.from({ length: 2 * furthest + 1 }, (_, index) => {
    const start = (middle - furthest + index) * width
    const row = table.subarray(start, start + width)
    const mean = row.reduce((sum, number) => sum + number) / width
    const variance = row.reduce((sum, number) => sum + (number - mean) ** 2, 0) / width
    const spread = Math.sqrt(variance + config.layer_norm_eps)
    return row.map((number, at) => ((number - mean) / spread) * (gain[at] ?? 0) + (bias[at] ?? 0))
  })
}

/** No text changes these, so they are worked out once. They are laid out head by head. */
function projected(
  distances: Float32Array[],
  name: string,
  { hidden_size: width, num_attention_heads: heads }: DebertaConfig,
  weights: Weights,
): Float32Array {
  const matrix = weights(`${name}.weight`, [width, width])
  const bias = weights(`${name}.bias`, [width])
  const size = width / heads
  const results = new Float32Array(distances.length * width)

  for (let column = 0; column < width; column++) {
    const row = matrix.subarray(column * width, (column + 1) * width)
    const first = Math.floor(column / size) * distances.length * size + (column % size)
    distances.forEach((vector, index) => {
      let sum = bias[column] ?? 0
      for (let at = 0; at < width; at++) sum += (vector[at] ?? 0) * (row[at] ?? 0)
      results[first + index * size] = sum
    })
  }
  return results
}
