import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../e2e/support/household.ts'
import { createHands } from './hands.ts'
import { iioProbes } from './iio.ts'

function folderWith(files) {
  const folder = scratchFolder()
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text, { mode: 0o755 })
  }
  return folder
}

test("a device's light, motion and proximity are read from its files, and never made up", async () => {
  const read = (folder) => Promise.all(iioProbes(folder).map((probe) => probe.read()))
  const devices = folderWith({
    'one/in_illuminance_raw': '20000\n',
    'one/in_illuminance_scale': '0.5\n',
    'two/in_accel_x_raw': '0\n',
    'two/in_accel_y_raw': '0\n',
    'two/in_accel_z_raw': '1500\n',
    'two/in_accel_scale': '0.00981\n',
    'two/in_proximity_raw': '80\n',
  })
  expect(await read(devices)).toEqual([
    { values: { light: 1 } },
    { values: { motion: expect.closeTo(0.5) } },
    { lacks: 'This computer offers no proximity sensor.' },
  ])
  expect((await read(join(devices, 'none'))).every((reading) => 'lacks' in reading)).toBe(true)
})

test("an act runs the system's own program, and a refusal keeps its words", async () => {
  const noting = '#!/bin/sh\necho "$@" >> "$0.log"\n'
  const folder = folderWith({
    udisksctl: noting,
    xset: noting,
    systemctl: '#!/bin/sh\necho "Access denied" >&2; exit 1\n',
    'systemd-inhibit': '#!/bin/sh\necho "No bus" >&2; exit 1\n',
  })
  const hands = createHands({ platform: 'linux', env: {}, folders: [folder] })

  await hands.eject({ device: '/dev/fake1', label: '; reboot', mount: '/media/x' })
  expect(readFileSync(join(folder, 'udisksctl.log'), 'utf8')).toMatch(
    /^unmount .* \/dev\/fake1\npower-off /,
  )
  await expect(hands.suspend()).rejects.toThrow('systemctl refused: Access denied')
  await expect(hands.keepAwake(5)).rejects.toThrow('systemd-inhibit refused: No bus')
  expect(hands.cannot('screen_off')).toContain('X11')
  expect(existsSync(join(folder, 'xset.log'))).toBe(false)
})

test('a platform says what it cannot do', () => {
  const on = (platform) => createHands({ platform, env: {}, folders: [scratchFolder()] })
  expect(on('darwin').cannot('suspend')).toBe('This computer has no pmset.')
  expect(on('win32').cannot('eject')).toBe('This computer has no powershell.exe.')
  expect(on('aix').cannot('eject')).toBe('Croft knows no way to do that on aix.')
})
