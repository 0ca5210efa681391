import { fstatSync, readSync } from 'node:fs'
import { isObject } from '../../../base/json.ts'

/** Gives the numbers of a tensor, and throws unless the file has it in that shape. */
export type Weights = (name: string, shape: number[]) => Float32Array

const mostHeaderBytes = 10_000_000

/** The format is the length of a JSON header, that header, and the tensors' bytes. */
export function readWeights(descriptor: number): Weights {
  const { size } = fstatSync(descriptor)

  function bytesAt(position: number, length: number): Buffer {
    if (position + length > size) throw new Error('its weights are cut short')
    const bytes = Buffer.allocUnsafeSlow(length)
    readSync(descriptor, bytes, 0, length, position)
    return bytes
  }

  const headerBytes = Number(bytesAt(0, 8).readBigUInt64LE())
  if (headerBytes > mostHeaderBytes) throw new Error('its weights are not in safetensors format')
  const header = JSON.parse(bytesAt(8, headerBytes).toString()) as Record<string, unknown>

  return (name, shape) => {
    // A model with a head keeps its body under the name of its architecture.
    const tensor = header[name] ?? header[`bert.${name}`] ?? header[`deberta.${name}`]
    if (!isObject(tensor)) throw new Error(`its weights lack ${name}`)
    const isHalf = tensor.dtype === 'F16'
    if ((tensor.dtype !== 'F32' && !isHalf) || String(tensor.shape) !== String(shape))
      throw new Error(`${name} is not ${shape.join(' by ')} floating-point numbers`)

    const [start] = tensor.data_offsets as [number, number]
    const count = shape.reduce((product, length) => product * length, 1)
    const { buffer } = bytesAt(8 + headerBytes + start, count * (isHalf ? 2 : 4))
    return isHalf ? widened(new Uint16Array(buffer)) : new Float32Array(buffer)
  }
}

/** A half has a sign, five bits of exponent and ten of fraction. */
const halves = Float32Array.from({ length: 1 << 16 }, (_, bits) => {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024]
  if (exponent === 31) return NaN
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15)
  return bits >> 15 ? -size : size
})

function widened(numbers: Uint16Array): Float32Array {
  const wide = new Float32Array(numbers.length)
  for (let at = 0; at < wide.length; at++) wide[at] = halves[numbers[at] ?? 0] ?? NaN
  return wide
}
