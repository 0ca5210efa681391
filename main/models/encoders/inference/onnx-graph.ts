import protobuf, { type Writer } from 'protobufjs/minimal.js'

type Numbers = Float32Array | Int8Array | Uint8Array | Int32Array | BigInt64Array
type Attributes = Record<string, number | number[] | { float: number }>

/** Each value in a graph is known by a name, which these make up and return. */
export interface Graph {
  /** A row of integers, of any length. */
  input(name: string): string
  constant(numbers: Numbers, shape: number[]): string
  /** An operator of ONNX Runtime's own is written with its domain, as `com.microsoft:Gelu`. */
  node(operator: string, inputs: string[], attributes?: Attributes): string
  nodeWithOutputs(count: number, ...node: Parameters<Graph['node']>): string[]
  /** The bytes of a model whose one result is that value. */
  finish(output: string): Uint8Array
}

/** A message of onnx.proto, as pairs of a field's number and its value. */
type Message = [number, number | string | Uint8Array | { float: number } | Message][]

const elementType = { float: 1, uint8: 2, int8: 3, int32: 6, int64: 7 }
const attributeType = { float: 1, integer: 2, integers: 7 }
const irVersion = 8
const operatorSets = { '': 17, 'com.microsoft': 1 }

export function createGraph(): Graph {
  const graph: Message = []
  let names = 0
  const newName = () => `v${++names}`

  const nodeWithOutputs: Graph['nodeWithOutputs'] = (count, operator, inputs, attributes = {}) => {
    const outputs = Array.from({ length: count }, newName)
    const [type = '', domain = ''] = operator.split(':').reverse()
    const settings = Object.entries(attributes).map(([name, value]) => attribute(name, value))
    graph.push([
      1,
      [...each(1, inputs), ...each(2, outputs), [4, type], ...each(5, settings), [7, domain]],
    ])
    return outputs
  }

  return {
    nodeWithOutputs,
    node: (...node) => String(nodeWithOutputs(1, ...node)[0]),

    input(name) {
      graph.push([11, valueInfo(name, elementType.int32)])
      return name
    },

    constant(numbers, shape) {
      const name = newName()
      const bytes = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength)
      graph.push([5, [...each(1, shape), [2, typeOf(numbers)], [8, name], [9, bytes]]])
      return name
    },

    finish(output) {
      const sets = Object.entries(operatorSets).map(([domain, version]): Message => [
        [1, domain],
        [2, version],
      ])
      const whole: Message = [...graph, [2, 'encoder'], [12, valueInfo(output, elementType.float)]]
      return write(protobuf.Writer.create(), [
        [1, irVersion],
        [7, whole],
        ...each(8, sets),
      ]).finish()
    },
  }
}

function each(field: number, values: Message[number][1][]): Message {
  return values.map((value) => [field, value])
}

function typeOf(numbers: Numbers): number {
  if (numbers instanceof Float32Array) return elementType.float
  if (numbers instanceof BigInt64Array) return elementType.int64
  if (numbers instanceof Uint8Array) return elementType.uint8
  return numbers instanceof Int8Array ? elementType.int8 : elementType.int32
}

function attribute(name: string, value: Attributes[string]): Message {
  if (Array.isArray(value)) return [[1, name], ...each(8, value), [20, attributeType.integers]]
  const [field, type] =
    typeof value === 'number' ? [3, attributeType.integer] : [2, attributeType.float]
  return [
    [1, name],
    [field, value],
    [20, type],
  ]
}

/** A tensor of one row and any length. */
function valueInfo(name: string, type: number): Message {
  const shape = each(1, [[[1, 1]], [[2, `${name}_length`]]])
  const tensor: Message = [
    [1, type],
    [2, shape],
  ]
  return [
    [1, name],
    [2, [[1, tensor]]],
  ]
}

function write(writer: Writer, message: Message): Writer {
  for (const [field, value] of message) {
    const tagged = (wireType: number) => writer.uint32((field << 3) | wireType)
    if (typeof value === 'number') tagged(0).int64(value)
    else if (typeof value === 'string') tagged(2).string(value)
    else if (value instanceof Uint8Array) tagged(2).bytes(value)
    else if (Array.isArray(value)) write(tagged(2).fork(), value).ldelim()
    else tagged(5).float(value.float)
  }
  return writer
}
