import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { unlessMissing } from '../../../base/failures.ts'
import type { FieldName } from '../../../contract/index.ts'
import type { Probe } from './machine.ts'

/** Gives one of a device's numbers, or undefined where it has no such file. */
type Attribute = (name: string) => Promise<number | undefined>
type Sensor = (attribute: Attribute) => Promise<number | undefined>

const daylightLux = 10_000
const gravity = 9.81

/** Linux shows such sensors as files. macOS and Windows offer them only to native code. */
export function iioProbes(devicesFolder: string): Probe[] {
  const probe = (field: FieldName, everyMs: number, sensor: Sensor): Probe => ({
    name: field,
    fields: [field],
    everyMs,
    async read() {
      for (const device of (await unlessMissing(readdir(devicesFolder))) ?? []) {
        const value = await sensor(attributesIn(join(devicesFolder, device)))
        if (value !== undefined) return { values: { [field]: Math.min(1, value) } }
      }
      return { lacks: `This computer offers no ${field} sensor.` }
    },
  })
  return [
    probe('light', 10_000, light),
    probe('motion', 2000, motion),
    probe('proximity', 1000, proximity),
  ]
}

function attributesIn(device: string): Attribute {
  return async (name) => {
    const text = await unlessMissing(readFile(join(device, `in_${name}`), 'utf8'))
    return text === undefined ? undefined : Number(text)
  }
}

/** On a logarithmic scale, as eyes see it: a lit room is about 0.6. */
async function light(attribute: Attribute): Promise<number | undefined> {
  const raw = await attribute('illuminance_raw')
  const scale = (await attribute('illuminance_scale')) ?? 1
  const lux = (await attribute('illuminance_input')) ?? (raw === undefined ? raw : raw * scale)
  return lux === undefined ? undefined : Math.log1p(lux) / Math.log1p(daylightLux)
}

/** The acceleration beside gravity, in g. */
async function motion(attribute: Attribute): Promise<number | undefined> {
  const scale = await attribute('accel_scale')
  const axes = await Promise.all(['x', 'y', 'z'].map((axis) => attribute(`accel_${axis}_raw`)))
  const found = axes.filter((axis) => axis !== undefined)
  if (scale === undefined || found.length < 3) return undefined
  return Math.abs((Math.hypot(...found) * scale) / gravity - 1)
}

/** A raw reading has no unit, so it is used only where the driver says what counts as near. */
async function proximity(attribute: Attribute): Promise<number | undefined> {
  const [raw, near] = [await attribute('proximity_raw'), await attribute('proximity_nearlevel')]
  return raw === undefined || !near ? undefined : Number(raw >= near)
}
