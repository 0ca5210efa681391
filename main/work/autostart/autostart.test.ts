import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { scratchFolder, startHousehold } from '../../../e2e/support/household.ts'
import { findHome, homeAt } from '../../base/home/index.ts'
import { desktopFileEntry } from './desktop-file.ts'
import { createAutostart } from './index.ts'

const off = { on: false, cannot: null, fault: null }
const on = { ...off, on: true }

function scratchConfig() {
  const folder = join(scratchFolder(), 'autostart')
  vi.stubEnv('XDG_CONFIG_HOME', join(folder, '..'))
  return () => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [])
}

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test("it is off until the owner switches it on, and follows the desktop's own switch", async () => {
    const entries = scratchConfig()
    const { call, home, addPerson } = await startHousehold()
    expect([await call('autostart.read'), entries()]).toEqual([off, []])
    const ben = await addPerson('Ben')
    await expect(ben.call('autostart.set', { on: true })).rejects.toMatchObject({
      code: 'forbidden',
    })

    expect(await call('autostart.set', { on: true })).toEqual(on)
    expect(readFileSync(entries()[0], 'utf8')).toContain(
      `Exec="env" "CROFT_HOME=${home.root}" "${process.execPath}" "${join(process.cwd(), 'scripts/run.js')}" "start" "--hidden"\n`,
    )
    appendFileSync(entries()[0], 'Hidden=true\n')
    expect(await call('autostart.read')).toEqual(off)
    expect(await call('autostart.set', { on: true })).toEqual(on)
    expect([await call('autostart.set', { on: false }), entries()]).toEqual([off, []])
  })

  test('odd paths are quoted or refused, each home has its entry, and a lost program is told', async () => {
    const entries = scratchConfig()
    const odd = desktopFileEntry(homeAt('/a "b" $c 5% \\d'), ['/gone/my node'])
    await odd.write(true)
    expect(readFileSync(entries()[0], 'utf8')).toContain(
      String.raw`"CROFT_HOME=/a \\"b\\" \\$c 5%% \\\\d"`,
    )
    expect((await odd.read()).fault).toContain('/gone/my node, which has gone')

    expect(await desktopFileEntry(homeAt('/other'), ['node']).read()).toEqual(off)
    const broken = desktopFileEntry(homeAt('/a\nExec=other'), ['node'])
    expect((await broken.read()).cannot).toContain('no entry can carry')
  })
})

function onSystem(platform, home, { isPackaged = true, system = {}, hasApp = true } = {}) {
  let settings = { openAtLogin: false }
  const app = {
    isPackaged,
    getAppPath: () => 'C:\\My Croft',
    getLoginItemSettings: () => ({ ...settings, ...system }),
    setLoginItemSettings: (given) => void (settings = given),
  }
  const events = { announce() {} }
  const handlers = createAutostart({ home, events }, hasApp ? app : undefined, platform)
  const switchOn = () => handlers['autostart.set']({ on: true }, { person: { id: 'ada' } })
  return { switchOn, settings: () => settings }
}

test('Windows is given the home and the hidden start, and macOS may want an approval', async () => {
  const home = homeAt('/homes/my own')
  const windows = onSystem('win32', home, { isPackaged: false })
  expect(await windows.switchOn()).toEqual(on)
  expect(windows.settings().args).toEqual(['"C:\\My Croft"', '"--hidden"', `"--home=${home.root}"`])

  const mac = onSystem('darwin', findHome({}), { system: { status: 'requires-approval' } })
  expect(await mac.switchOn()).toEqual({ ...on, fault: expect.stringContaining('Login Items') })
})

test.each([
  ['darwin', { isPackaged: false }, 'packaged'],
  ['darwin', {}, 'usual home'],
  ['win32', { hasApp: false }, 'only the desktop app'],
  ['aix', {}, 'no way'],
])('%s with %o says why it cannot', async (platform, options, why) => {
  const { switchOn, settings } = onSystem(platform, homeAt('/elsewhere'), options)
  await expect(switchOn()).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining(why),
  })
  expect(settings().openAtLogin).toBe(false)
})
