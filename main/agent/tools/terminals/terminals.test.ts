import { createHash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { scratchFolder, startHousehold } from '../../../../e2e/support/household.ts'
import { newId } from '../../../base/ids.ts'
import { terminalLimits } from '../../../contract/index.ts'

beforeEach(() => void vi.stubEnv('SHELL', '/bin/bash'))
afterEach(() => void vi.unstubAllEnvs())

function driving({ call }, tab) {
  const { id } = tab
  const text = async () => (await call('terminals.text', { id })).text
  const now = async () => (await call('terminals.list')).tabs.find((each) => each.id === id)
  const patiently = { timeout: 50_000, interval: 20 }

  return {
    ...tab,
    text,
    type: (data) => call('terminals.write', { id, data }),
    shows: (pattern) => expect.poll(text, patiently).toMatch(pattern),
    ended: () => vi.waitUntil(async () => (await now()).ending, patiently),
  }
}

const open = async (house, more = {}) =>
  driving(house, await house.call('terminals.open', { agent: 'Fern', ...more }))

/** The processes whose command line holds a mark. */
function marked(mark) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(mark)
    } catch {
      return false
    }
  })
}

async function leaveJobsRunning(tab) {
  const mark = `job-${newId()}`
  const job = `bash -c 'trap "" HUP TERM; exec -a ${mark} sleep 600'`
  await tab.type(`${job} & (${job} &); ${job}\r`)
  await expect.poll(() => marked(mark), { timeout: 50_000 }).toHaveLength(3)
  return () => marked(mark)
}

test('a tab is a shell inside the wall, for people only, and closing it ends all it started', async () => {
  vi.stubEnv('SHELL', '/usr/sbin/nologin')
  const house = await startHousehold()
  const name = 'Ivy $(touch ran)'
  const ivy = await house.call('agents.create', { name })
  const other = await open(house)
  const tab = await open(house, { agent: name, columns: 120, withoutWall: true })
  expect(tab).toMatchObject({ title: 'bash', walled: true, cwd: ivy.workspace })

  await tab.shows(/^Ivy \$\(touch ran\) /m)
  expect(existsSync(join(ivy.workspace, 'ran'))).toBe(false)

  await house.call('terminals.resize', { id: tab.id, columns: 200, rows: 30 })
  await tab.type(
    `cat ${house.vaultPath('Fern.md')}; stty size; echo masters $(ls -l /proc/$$/fd | grep -c 'ptmx\\|socket')\r`,
  )
  await tab.shows(/(No such file.*|Permission denied)\n30 200\nmasters 0/)

  await tab.type('echo asleep-$((1+1)); sleep 600\r')
  await tab.shows('asleep-2')
  await vi.waitFor(
    async () => {
      await tab.type('\x03')
      await tab.type('echo awake-$?\r')
      expect(await tab.text()).toMatch('awake-130')
    },
    { timeout: 50_000, interval: 100 },
  )

  await expect(
    house.as('Fern')('terminals.write', { id: other.id, data: 'x' }),
  ).rejects.toMatchObject({ code: 'forbidden' })
  const stranger = { person: { id: 'someone', name: 'Bo', role: 'adult' } }
  expect(await house.runtime().call(stranger, 'terminals.text', { id: tab.id })).toMatchObject({
    error: { code: 'not_found' },
  })

  const [first, second] = await Promise.all([leaveJobsRunning(tab), leaveJobsRunning(other)])
  await house.call('terminals.close', { id: tab.id })
  await expect.poll(first).toEqual([])
  expect(second()).toHaveLength(3)

  await house.restart()
  await expect.poll(second).toEqual([])
  expect(await house.call('terminals.list')).toEqual({ tabs: [] })
})

test('a viewer gets every character up to the exit, and a stalled one holds nothing up', async () => {
  const house = await startHousehold()
  const tab = await open(house)
  const { id } = tab
  const read = (more = {}) => house.call('terminals.read', { id, ...more })

  const stalled = await read()
  await tab.type(`yes $(printf %0999d 0) | head -n 3000; echo over-$?\r`)
  await tab.shows('over-0')
  let output = await read({ after: stalled.offset })
  expect(output.redraw).toEqual({ columns: 80, rows: 24 })
  expect(output.data).toContain('over-0')

  await tab.type(`seq -f 'é%g' 20000; exit 3\r`)
  let printed = ''
  while (!output.isLast) {
    output = await read({ after: output.offset })
    printed += output.data
  }
  expect(printed).toContain(Array.from({ length: 20_000 }, (_, at) => `é${at + 1}\r\n`).join(''))
  expect(await tab.ended()).toEqual({ status: 3 })
  await expect(tab.type('x')).rejects.toMatchObject({ code: 'read_only' })

  expect(await house.call('terminals.restart', { id })).toMatchObject({ run: 2, ending: null })
  await expect(house.call('terminals.restart', { id })).rejects.toMatchObject({ code: 'busy' })

  await tab.shows(/^Fern /m)
  const { offset } = await read()
  const waiting = read({ after: offset, viewer: 'page' })
  await read({ viewer: 'page' })
  expect(await waiting).toEqual({ data: '', offset, isLast: false })
})

test('a large paste arrives whole, and a program that does not read gets only so much', async () => {
  vi.stubEnv('SHELL', '/bin/sh')
  const house = await startHousehold()
  const tab = await open(house)
  await tab.shows('Fern $')
  const paste = 'añb🌱 '.repeat(100_000)

  await tab.type(
    `stty raw -echo; echo go-$?; head -c ${Buffer.byteLength(paste)} | sha256sum; sleep 600\r`,
  )
  await tab.shows('go-0')
  await tab.type(paste)
  await tab.shows(createHash('sha256').update(paste).digest('hex'))

  const most = 'x'.repeat(terminalLimits.writeCharacters)
  await expect(tab.type(`${most}x`)).rejects.toMatchObject({ code: 'invalid_input' })
  for (let count = 0; count < 4; count++) await tab.type(most)
  await expect(tab.type(most)).rejects.toMatchObject({ code: 'busy' })
  await tab.type('\x03')
  await tab.type(most)
})

test('opening a folder grants it, and withdrawing the grant ends the tabs that hold it', async () => {
  const house = await startHousehold()
  const projects = scratchFolder()
  const [path, namesake] = [join(projects, 'My App!'), join(projects, 'old', 'my app')]
  for (const folder of [path, namesake, join(projects, '.hidden')])
    mkdirSync(folder, { recursive: true })
  symlinkSync(house.vaultPath(), join(projects, 'shortcut'))
  const openFolder = async (path) =>
    driving(house, await house.call('terminals.openFolder', { agent: 'Fern', path }))
  const browse = (path) => house.call('terminals.browse', { path })

  expect((await browse(projects)).folders.map(({ name }) => name)).toEqual([
    'My App!',
    'old',
    'shortcut',
  ])
  expect((await browse(house.folder)).refusal.code).toBe('fenced')
  for (const attempt of [browse, openFolder]) {
    await expect(attempt(join(projects, 'shortcut'))).rejects.toMatchObject({ code: 'fenced' })
    await expect(attempt(join(projects, 'none'))).rejects.toMatchObject({ code: 'not_found' })
    await expect(attempt('old')).rejects.toMatchObject({ code: 'invalid_input' })
  }
  await expect(openFolder(house.folder)).rejects.toMatchObject({ code: 'fenced' })

  const first = await openFolder(path)
  const second = await openFolder(namesake)
  expect([first.folder, second.folder]).toEqual(['my-app', 'my-app-2'])
  await first.type('echo hello > made; echo wrote-$?\r')
  await first.shows('wrote-0')
  expect(readFileSync(join(path, 'made'), 'utf8')).toBe('hello\n')

  const jobs = await leaveJobsRunning(second)
  await house.set({ folders: ['my-app'] })
  expect((await second.ended()).reason).toContain('"my-app-2" is no longer granted')
  await expect.poll(jobs, { timeout: 50_000 }).toEqual([])
  await expect(house.call('terminals.restart', { id: second.id })).rejects.toMatchObject({
    code: 'not_found',
  })
  await first.type('echo still-$?\r')
  await first.shows('still-0')

  await house.call('folders.set', { role: 'my-app', path: namesake })
  expect((await first.ended()).reason).toContain('"my-app" is no longer granted')
})

test('without a wall each start needs a yes, a child gets none, and closing still ends all', async () => {
  const broken = join(scratchFolder(), 'bwrap')
  writeFileSync(broken, '#!/bin/sh\necho no namespaces >&2; exit 1\n', { mode: 0o755 })
  vi.stubEnv('CROFT_BWRAP', broken)
  const house = await startHousehold()
  const noWall = { code: 'no_wall' }

  await expect(
    house.call('terminals.openFolder', { agent: 'Fern', path: scratchFolder() }),
  ).rejects.toMatchObject(noWall)
  expect(await house.call('folders.list')).toEqual({ folders: [] })

  const child = { person: { ...house.runtime().owner().person, role: 'child' } }
  const asked = await house
    .runtime()
    .call(child, 'terminals.open', { agent: 'Fern', withoutWall: true })
  expect(asked).toMatchObject({ error: { code: 'forbidden' } })

  const tab = await open(house, { withoutWall: true })
  expect(tab.walled).toBe(false)
  await tab.type('kill -9 $$\r')
  expect(await tab.ended()).toEqual({ status: 137 })
  await expect(house.call('terminals.restart', { id: tab.id })).rejects.toMatchObject(noWall)
  await house.call('terminals.restart', { id: tab.id, withoutWall: true })

  const jobs = await leaveJobsRunning(tab)
  await house.call('terminals.close', { id: tab.id })
  expect(jobs()).toEqual([])
})
