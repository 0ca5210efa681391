import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { runGit, scratchFolder, startHousehold } from '../../../e2e/support/household.ts'
import { runInside, startInside } from '../../../e2e/support/walled.ts'
import { explained } from './proof.ts'

afterEach(() => vi.unstubAllEnvs())

function put(path, text, mode = 0o644) {
  fs.mkdirSync(dirname(path), { recursive: true })
  fs.writeFileSync(path, text, { mode })
  return path
}
const putProgram = (path, line) => put(path, `#!/bin/sh\n${line}\n`, 0o755)

/** Those of the paths for which the line, given each as $path, succeeds inside the wall. */
async function whereWorks(household, line, paths) {
  const each = `for path in ${paths.map((path) => `'${path}'`).join(' ')}`
  const { stdout } = await runInside(household, `${each}; do (${line}) >&2 && echo "$path"; done`)
  return stdout.split('\n').filter(Boolean)
}
const readable = (household, paths) => whereWorks(household, 'cat "$path"', paths)
const writable = (household, paths) => whereWorks(household, 'echo x >>"$path"', paths)

test('a command sees and changes only what is its own', async () => {
  const osHome = scratchFolder()
  vi.stubEnv('HOME', osHome)
  vi.stubEnv('SAMPLE_API_KEY', 'sk-sample')
  const household = await startHousehold()
  const { home, fern, folder, vaultPath } = household
  const moss = await household.call('agents.create', { name: 'Moss' })
  fs.symlinkSync(vaultPath(), join(fern.workspace, 'link'))
  const socket = join(scratchFolder(), 'bus')
  const service = createServer().listen(socket)
  onTestFinished(() => void service.close())

  const closed = [
    ...[vaultPath('Fern.md'), 'link/Fern.md', '../../vaults/fern/Fern.md', home.database],
    ...[put(join(osHome, '.ssh/key'), 'x'), put(join(moss.workspace, 'plan'), 'x')],
    ...[put(join(folder, 'beside'), 'x'), `/proc/${process.pid}/environ`],
  ]
  expect(await readable(household, [...closed, '/etc/passwd'])).toEqual(['/etc/passwd'])
  expect(await whereWorks(household, 'test -e "$path"', [socket])).toEqual([])

  const fresh = [home.root, folder, osHome, '', '/dev', '/run'].map((place) => `${place}/new`)
  const own = ['here', '/tmp/kept', join(home.agentHomes, 'fern/login')]
  expect(await writable(household, [...closed, ...fresh, ...own])).toEqual(own)
  expect(
    await whereWorks(household, 'test -w "$path"', ['/usr', '/proc/sys/vm/swappiness']),
  ).toEqual([])

  await household.restart()
  expect(await readable(household, own)).toEqual(own)
  expect((await runInside(household, 'cat /tmp/kept', 'Moss')).status).toBe(1)
  expect((await runInside(household, 'env')).stdout).not.toMatch(/sk-sample|CROFT_KEYCHAIN/)
})

test('a granted repository can be worked in, but not made to run code outside', async () => {
  const household = await startHousehold()
  const [project, gone, swapped] = [scratchFolder(), scratchFolder(), scratchFolder()]
  runGit(project, 'init', '--template=')
  for (const [role, path] of Object.entries({ project, gone, swapped })) {
    await household.call('folders.set', { role, path })
  }
  await household.set({ folders: ['project', 'gone', 'swapped'] })
  fs.rmdirSync(gone)
  fs.rmdirSync(swapped)
  fs.symlinkSync(dirname(put(join(scratchFolder(), 'private'), 'x')), swapped)

  const commit = 'git commit -qm First'
  await runInside(household, `cd ${project} && echo x >file && git add file && ${commit}`)
  expect(runGit(project, 'log', '--format=%s')).toBe('First')

  const git = ['.git', '.git/hooks', '.git/config'].map((name) => join(project, name))
  expect(await writable(household, [`${git[1]}/pre-commit`, git[2]])).toEqual([])
  expect(await whereWorks(household, 'mv "$path" "$path.old"', git)).toEqual([])
  expect(await readable(household, [join(swapped, 'private')])).toEqual([])
})

test('a vault that a link has moved into a toolchain or a granted folder stays hidden', async () => {
  const [tools, granted] = [scratchFolder(), scratchFolder()]
  vi.stubEnv('PATH', `${tools}:${process.env.PATH}`)
  const household = await startHousehold()
  await household.call('folders.set', { role: 'work', path: granted })
  await household.set({ folders: ['work'] })
  const [vault, keys] = [join(granted, 'vault'), join(tools, 'keys')]
  await household.restart(() => {
    for (const [from, to] of [
      [household.vaultPath(), vault],
      [household.home.keys, keys],
    ]) {
      fs.renameSync(from, to)
      fs.symlinkSync(to, from)
    }
  })

  const [key, tool] = [join(keys, fs.readdirSync(keys)[0]), put(join(tools, 'tool'), 'x')]
  expect(await readable(household, [join(vault, 'Fern.md'), key, tool])).toEqual([tool])
  expect(await writable(household, [join(keys, 'new')])).toEqual([])
})

test('programs in the OS home run, and what lies beside them stays hidden', async () => {
  const osHome = scratchFolder()
  const at = (path) => join(osHome, path)
  putProgram(at('.cargo/bin/rustup'), 'cat "$RUSTUP_HOME/name"')
  put(at('.rustup/name'), 'rustup\n')
  putProgram(
    at('.pyenv/shims/snake'),
    `exec ${putProgram(at('.pyenv/versions/3/snake'), 'echo snake')}`,
  )
  putProgram(
    at('npm/lib/node_modules/tool/cli'),
    `cat ${put(at('npm/lib/node_modules/part/name'), 'tool\n')}`,
  )
  fs.mkdirSync(at('.local/bin'), { recursive: true })
  fs.symlinkSync(at('npm/lib/node_modules/tool/cli'), at('.local/bin/tool'))
  putProgram(at('versions/9/bin/login-only'), 'echo login')
  fs.symlinkSync('versions/9', at('current'))
  put(at('.profile'), `PATH=${at('current/bin')}:$PATH`)
  const secrets = [
    '.cargo/credentials.toml',
    '.npmrc',
    '.local/share/keyrings/login',
    '.pyenv/pip.conf',
    'diary',
  ]
  const hidden = secrets.map((path) => put(at(path), 'x'))

  // A link that the agent could have made says nothing of what the person installed.
  const project = scratchFolder()
  fs.symlinkSync(at('.local/share/keyrings'), join(project, 'bin'))

  const folders = [...['.cargo/bin', '.pyenv/shims', '.local/bin', ''].map(at), `${project}/bin`]
  vi.stubEnv('PATH', [...folders, '/usr/bin', '/bin'].join(':'))
  for (const [name, value] of Object.entries({ HOME: osHome, SHELL: '/bin/sh', RUSTUP_HOME: '' })) {
    vi.stubEnv(name, value)
  }
  const household = await startHousehold()
  await household.call('folders.set', { role: 'project', path: project })
  await household.set({ folders: ['project'] })

  const { stdout } = await runInside(household, 'rustup; snake; tool; bash -lc login-only')
  expect(stdout).toBe('rustup\nsnake\ntool\nlogin\n')
  expect(await readable(household, hidden)).toEqual([])
  expect(await writable(household, [at('.cargo/bin/rustup')])).toEqual([])
})

test("the socket takes only its agent's token, however long the home's path is", async () => {
  const folder = join(scratchFolder(), 'a long name '.repeat(12))
  const household = await startHousehold({ folder })
  const runtime = household.runtime()
  const moss = await household.call('agents.create', { name: 'Moss' })
  const others = [runtime.owner(), runtime.narrow(runtime.owner(), moss.name)]
  const [owners, mosses] = others.map((caller) => runtime.issueToken(caller, 'passing'))
  const own = '$(cat /run/croft-wall/token)'

  const post = ([token, route]) =>
    `curl -so /dev/null -w '%{http_code} ' --unix-socket "$CROFT_SOCKET" -d '{}' ` +
    `-H "Authorization: Bearer ${token}" http://localhost/${route}`
  const requests = [
    [own, 'api/wall.status'],
    [owners, 'api/wall.status'],
    [mosses, 'api/wall.status'],
    [owners, 'mcp'],
    [own, 'api/inbox.list'],
    [own, 'api/link'],
  ]
  const { stdout } = await runInside(household, requests.map(post).join('; '))
  expect(stdout).toBe('200 401 401 401 403 404 ')
  expect((await runInside(household, 'croft notes list fern')).stdout).toContain('Fern.md')
})

test('a descriptor that was left open by accident does not reach the command', async () => {
  const { call, vaultPath } = await startHousehold()
  const command = ['ls', '/proc/self/fd']
  const { file, args, env } = await call('wall.enclose', { agent: 'Fern', command })
  const note = fs.openSync(vaultPath('Fern.md'))
  onTestFinished(() => fs.closeSync(note))

  const stdio = [...Array(3).fill('pipe'), ...Array(6).fill('ignore'), note, note, note]
  expect(execFileSync(file, args, { env, stdio, encoding: 'utf8' })).toBe('0\n1\n2\n3\n')
})

test('what a command started ends with it', async () => {
  const household = await startHousehold()
  const child = await startInside(household, 'setsid sleep 600 & echo started; wait')
  await once(child.stdout, 'data')

  child.kill('SIGKILL')
  // The pipe closes only when its last holder has gone.
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL'])
})

test("the bubblewrap on a person's PATH is used, unless an agent could have put it there", async () => {
  const tools = scratchFolder()
  putProgram(
    join(tools, 'bwrap'),
    'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1',
  )
  vi.stubEnv('PATH', `${tools}:${process.env.PATH}`)
  const { call } = await startHousehold()
  expect((await call('wall.status')).detail).toContain('uid map')

  await call('folders.set', { role: 'tools', path: tools })
  expect((await call('wall.prove')).stands).toBe(true)
})

test('without a wall nothing is enclosed, and the reason is given until it is mended', async () => {
  const bwrap = join(scratchFolder(), 'bwrap')
  vi.stubEnv('CROFT_BWRAP', bwrap)
  const household = await startHousehold()
  const { call } = household
  expect((await call('wall.status')).detail).toContain('not installed')
  await expect(runInside(household, 'true')).rejects.toMatchObject({ code: 'no_wall' })

  putProgram(bwrap, 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1')
  const refused = await call('wall.prove')
  expect([refused.stands, refused.detail]).toEqual([false, expect.stringContaining('uid map')])
  expect(explained('bubblewrap', refused.detail, () => true).remedy).toContain('AppArmor')
  expect(explained('bubblewrap', refused.detail, () => false).remedy).toContain('user namespaces')

  putProgram(bwrap, 'exit 0')
  expect((await call('wall.prove')).stands).toBe(false)

  putProgram(
    bwrap,
    'while [ "$1" != -- ]; do [ "$1" = --chdir ] && cd "$2"; shift; done; shift; exec "$@"',
  )
  expect((await call('wall.prove')).detail).toContain('reached a hidden file')
  const { checks } = await call('home.check')
  expect(checks.find(({ subject }) => subject === 'Wall').status).toBe('warning')

  // This one builds the wall, but holds no namespace open for commands to share.
  putProgram(bwrap, 'case "$*" in *--seccomp*) exec bwrap "$@";; esac; echo no >&2; exit 1')
  expect((await call('wall.prove')).networkFault).toContain('no network')
  const { stdout } = await runInside(household, 'readlink /proc/self/ns/net')
  expect(stdout).toMatch(/^net:/)
  expect(stdout.trim()).not.toBe(fs.readlinkSync('/proc/self/ns/net'))
})
