import { readdir, statfs } from 'node:fs/promises'
import { unlessMissing } from '../../../base/failures.ts'
import type { Probe, Reading } from './machine.ts'

// Each part of the library is loaded as it is read. All of it would cost 9 MB, and most commands read nothing.

/** Authority takes no evidence over 30 s old, so what a rule may rest on is read more often. */
const [often, regularly, seldom] = [10_000, 20_000, 25_000]

const share = (value: number) => Number(Math.min(1, Math.max(0, value)).toFixed(4))

export function systemProbes(homeFolder: string): Probe[] {
  return [
    { name: 'load', fields: ['load'], everyMs: often, read: readLoad },
    { name: 'memory', fields: ['memory'], everyMs: often, read: readMemory },
    { name: 'disk', fields: ['disk'], everyMs: often, read: () => readDisk(homeFolder) },
    { name: 'battery', fields: ['charge', 'charging'], everyMs: regularly, read: readBattery },
    { name: 'temperature', fields: ['thermal'], everyMs: regularly, read: readTemperature },
    { name: 'network', fields: ['network'], everyMs: seldom, read: networkReader() },
    { name: 'usb', fields: ['usb'], everyMs: seldom, read: readUsb },
    { name: 'displays', fields: ['displays'], everyMs: seldom, read: readDisplays },
  ]
}

async function readLoad(): Promise<Reading> {
  const { currentLoad } = await (await import('systeminformation/cpu-current-load')).currentLoad()
  return { values: { load: share(currentLoad / 100) } }
}

async function readMemory(): Promise<Reading> {
  const { total, available } = await (await import('systeminformation/mem')).mem()
  return { values: { memory: share(1 - available / total) } }
}

/** The disk that holds the home, counted as df does: what is reserved for root is not free. */
async function readDisk(folder: string): Promise<Reading> {
  const { blocks, bfree, bavail } = await statfs(folder)
  if (blocks === 0) return { lacks: "The home's file system does not tell its size." }
  return { values: { disk: share((blocks - bfree) / (blocks - bfree + bavail)) } }
}

async function readBattery(): Promise<Reading> {
  const batteries = await (await import('systeminformation/battery')).battery()
  const percents = batteries.flatMap(({ percent }) => percent ?? [])
  if (percents.length === 0) return { lacks: 'This computer has no battery.' }

  const charge = share(percents.reduce((sum, percent) => sum + percent) / percents.length / 100)
  const isPluggedIn = batteries.some(({ isCharging, acConnected }) => isCharging || acConnected)
  return { values: { charge, charging: Number(isPluggedIn) } }
}

async function readTemperature(): Promise<Reading> {
  const { main } = await (await import('systeminformation/cpu-temperature')).cpuTemperature()
  if (!main) return { lacks: 'This computer tells no temperature.' }
  return { values: { thermal: share(main / 100) } }
}

/** Listing the interfaces starts several programs, so each one's kind is asked for only once. */
function networkReader(): () => Promise<Reading> {
  const bearers = new Map<string, string>()

  return async () => {
    const library = await import('systeminformation/network-interface-default')
    const name = await library.networkInterfaceDefault()
    if (!name || /^lo\d*$/.test(name)) return { values: { network: 'none' } }

    if (!bearers.has(name)) {
      const { networkInterfaces } = await import('systeminformation/network-interfaces')
      const found = [await networkInterfaces()].flat().find(({ iface }) => iface === name)
      const type = /^(ww|rmnet|pdp_ip)/.test(name) ? 'cellular' : (found?.type ?? '')
      bearers.set(name, ['wired', 'wireless', 'cellular'].includes(type) ? type : 'other')
    }
    return { values: { network: bearers.get(name) } }
  }
}

async function readUsb(): Promise<Reading> {
  const lacks = 'This computer lists no USB bus.'
  if (process.platform !== 'linux') {
    // The library gives an empty list when it cannot ask, so that is not taken for zero.
    const { length } = await (await import('systeminformation/usb')).usb()
    return length > 0 ? { values: { usb: length } } : { lacks }
  }

  // The library would need lsusb. "usb1" is a bus, "1-2" a device, and "1-2:1.0" a part of one.
  const entries = (await unlessMissing(readdir('/sys/bus/usb/devices'))) ?? []
  if (entries.length === 0) return { lacks }
  return { values: { usb: entries.filter((name) => /^\d+-[\d.]+$/.test(name)).length } }
}

async function readDisplays(): Promise<Reading> {
  const { length } = await (await import('systeminformation/displays')).displays()
  return length > 0
    ? { values: { displays: length } }
    : { lacks: 'This computer lists no display.' }
}
