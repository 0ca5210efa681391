import { z } from 'zod'
import type { Head } from '../protocol.ts'
import { commonConfig, createLayers } from './layers.ts'
import { createGraph } from './onnx-graph.ts'
import type { Weights } from './safetensors.ts'

export const bertConfig = commonConfig.extend({
  model_type: z.literal('bert'),
  position_embedding_type: z.literal('absolute').optional(),
  type_vocab_size: z.int().positive(),
})
type BertConfig = z.infer<typeof bertConfig>

/** BERT for one text at a time, so it needs no padding and no mask. */
export function bertGraph(config: BertConfig, weights: Weights, head: Head): Uint8Array {
  const graph = createGraph()
  const { input, constant, node, nodeWithOutputs, finish } = graph
  const layers = createLayers(graph, config, weights, 'whole')
  const { hidden_size: width } = config

  function lookUp(name: string, rows: number, indices: string): string {
    const table = weights(`embeddings.${name}_embeddings.weight`, [rows, width])
    return node('Gather', [constant(table, [rows, width]), indices])
  }

  function layer(name: string, value: string): string {
    const parts = ['query', 'key', 'value'].map((part) => `${name}.attention.self.${part}`)
    const all = layers.dense(parts, value, width, width)
    const split = nodeWithOutputs(3, 'Split', [all], { axis: 2 })
    const attended = node('com.microsoft:MultiHeadAttention', split, {
      num_heads: config.num_attention_heads,
    })
    return layers.afterAttention(name, attended, value)
  }

  const meanOf = (value: string) =>
    node('LpNormalization', [node('ReduceMean', [value], { axes: [1], keepdims: 0 })])

  const words = layers.words(input('tokens'))
  const segments = lookUp('token_type', config.type_vocab_size, input('segments'))
  const places = lookUp('position', config.max_position_embeddings, input('places'))
  let value = layers.normalised('embeddings', node('Add', [node('Add', [words, segments]), places]))
  for (let index = 0; index < config.num_hidden_layers; index++) {
    value = layer(`encoder.layer.${index}`, value)
  }
  return finish(head === 'mean' ? meanOf(value) : layers.classified(value, 'Tanh'))
}
