import { spawn, spawnSync } from 'node:child_process'
import { chmodSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createCroft, inCheckout, watch } from './support/croft-process.ts'
import { failures, overwrite } from './support/damage.ts'

const id = 'soul://shared/bins.md'
const canMount = spawnSync('unshare', ['-Urm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0
const noNamespace = 'This system gives no user and mount namespace.'

/** `through` is a program that starts each command. */
function start(through = []) {
  const croft = createCroft([...through, ...inCheckout])
  onTestFinished(() => croft.dispose())

  async function doctor(...more) {
    const { status, stdout } = await croft.run(['doctor', '--json', ...more])
    return { status, faults: failures(JSON.parse(stdout)), repairs: JSON.parse(stdout).repairs }
  }
  const call = async (method, input = {}) =>
    JSON.parse((await croft.run(['call', method, JSON.stringify(input)])).stdout)
  return { ...croft, doctor, call }
}

/** A home on a small disk that only this test's commands see. */
async function startOnOwnDisk() {
  const holder = watch(spawn('unshare', ['-Urm', 'sh', '-c', 'echo ready && exec cat']))
  onTestFinished(() => holder.stop())
  await holder.printed(/ready/)

  const inside = [`--target=${holder.child.pid}`, '-U', '-m', '--preserve-credentials']
  const croft = start(['nsenter', ...inside])
  const shell = (line) => spawnSync('nsenter', [...inside, 'sh', '-c', line, croft.home]).status
  expect(shell('mkdir "$0" && mount -t tmpfs -o size=12m none "$0"')).toBe(0)
  return { ...croft, shell }
}

const named = (words) => ({
  status: 1,
  faults: expect.arrayContaining([
    expect.objectContaining({ detail: expect.stringMatching(words), remedy: expect.any(String) }),
  ]),
})

test('a full disk and a read-only one are named, and nothing is lost on either', async ({
  skip,
}) => {
  skip(!canMount, noNamespace)
  const { serve, shell, doctor, call } = await startOnOwnDisk()
  const served = await serve()
  await served.call('notes.append', { id, text: 'Monday' })

  shell('cat /dev/zero > "$0/filler"')
  const refused = await served.post('notes.append', { id, text: 'Tuesday' })
  expect(refused).toMatchObject({ error: { code: 'disk_full' } })
  expect((await served.call('notes.read', { id })).text).toContain('Monday')
  expect((await served.call('notes.list', { vault: 'shared' })).notes).toHaveLength(1)
  expect(await doctor()).toMatchObject(named(/disk.* is full/))

  shell('rm "$0/filler"')
  await served.call('notes.append', { id, text: 'Friday' })
  await served.stop()
  shell('cat /dev/zero > "$0/filler"')
  expect(await doctor()).toMatchObject(named(/disk.* is full/))

  expect(shell('rm "$0/filler" && mount -o remount,ro,bind "$0"')).toBe(0)
  expect(await call('notes.read', { id })).toMatchObject({ error: { code: 'home_read_only' } })
  expect(await doctor()).toMatchObject(named(/mounted read-only/))

  shell('mount -o remount,rw,bind "$0"')
  expect((await call('notes.read', { id })).value.text).toMatch(/Monday\nFriday$/)
  expect(await doctor()).toMatchObject({ status: 0 })
})

test('a home that this user may not write is named', async ({ skip }) => {
  // Root writes anywhere, but not from a namespace in which it has no privilege.
  const isRoot = process.getuid?.() === 0
  skip(process.platform === 'win32' || (isRoot && !canMount), noNamespace)
  const { run, home, doctor } = start(isRoot ? ['unshare', '-U'] : [])
  await run(['init', '--name', 'Ada'])

  for (const path of [join(home, 'croft.db'), join(home, 'vaults/shared/.git/objects')]) {
    chmodSync(path, 0o500)
    expect(await doctor()).toMatchObject(named(`${path} is read-only`))
    chmodSync(path, 0o700)
  }
})

test('two that start at once make one home, which doctor then mends from a state in which it cannot open', async () => {
  const { run, serve, home, doctor, call } = start()
  const both = await Promise.all([serve(), serve()])
  expect(both[0].url).toBe(both[1].url)
  const { revision } = await both[0].call('notes.append', { id, text: 'Monday' })
  expect((await both[1].call('vaults.footprint')).vaults).toHaveLength(1)
  await Promise.all(both.map((served) => served.stop()))

  overwrite(join(home, 'croft.db'), 0, 100)
  writeFileSync(join(home, 'vaults/shared/.git/objects', revision.replace(/../, '$&/')), 'junk')
  rmSync(join(home, 'vaults/shared/.git/refs/heads/main'))
  expect(await run(['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^failed +Database .* not a database.*\n.*croft doctor --repair/),
  })

  expect(await doctor('--repair')).toMatchObject({
    status: 0,
    repairs: [{ subject: 'Database' }, { subject: 'Vault "shared"' }],
  })
  expect((await call('notes.search', { query: 'Monday' })).value.hits).toMatchObject([{ id }])
})
