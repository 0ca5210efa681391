// Installs the last commit, outside the checkout. Each install takes over 1 GB while it lasts.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { createCroft, projectRoot } from '../support/croft-process.ts'
import { useForTheFirstTime, useTheTerminal } from './first-use.ts'

const timeout = 30 * 60_000

/** The Node that the person has, which the launcher may have passed over for a newer one. */
const usersNode = process.env.npm_node_execpath ?? process.execPath

describe.skipIf(process.platform === 'win32')('an installed Croft', { timeout }, () => {
  const deadProxy = createServer((socket) => socket.destroy())
  let scratch, clone, environment

  const run = async (cwd, program, ...args) =>
    (await promisify(execFile)(program, args, { cwd, env: environment })).stdout

  async function install(...args) {
    const folder = fs.mkdtempSync(join(scratch, 'install-'))
    onTestFinished(() => fs.rmSync(folder, { recursive: true }), timeout)
    const place = args.includes('--global') ? ['--prefix', folder] : []
    await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', ...place, ...args)
    return folder
  }

  async function use(folder, bin, { hasTerminal }) {
    const before = changeTimesIn(folder)
    const croft = createCroft([join(folder, bin)], { PATH: environment.PATH })
    onTestFinished(croft.dispose)

    const served = await useForTheFirstTime(croft)
    if (hasTerminal) await useTheTerminal(served)
    else await expect(useTheTerminal(served)).rejects.toThrow('needs node-pty')

    expect((await served.stop()).status).toBe(0)
    expect(changeTimesIn(folder)).toEqual(before)
  }

  beforeAll(async () => {
    await once(deadProxy.listen(0, '127.0.0.1'), 'listening')
    scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'croft-install-')))
    clone = join(scratch, 'clone')

    // What `npm run` says about this checkout would mislead the npm under test.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^npm_|^NODE_OPTIONS$/.test(name),
    )
    environment = {
      ...Object.fromEntries(inherited),
      PATH: [join(usersNode, '..'), process.env.PATH].join(delimiter),
      // onnxruntime-node's install script fetches CUDA libraries. Here that download always fails.
      GLOBAL_AGENT_HTTP_PROXY: `http://127.0.0.1:${deadProxy.address().port}`,
      GLOBAL_AGENT_HTTPS_PROXY: `http://127.0.0.1:${deadProxy.address().port}`,
      GLOBAL_AGENT_NO_PROXY: '',
      NODE_LLAMA_CPP_SKIP_DOWNLOAD: 'true',
    }
    await run(scratch, 'git', 'clone', '--quiet', projectRoot, clone)
  })
  afterAll(() => {
    deadProxy.close()
    fs.rmSync(scratch, { recursive: true })
  }, timeout)

  test('from the tarball of a fresh clone, with no script run', async () => {
    const [{ filename }] = JSON.parse(await run(clone, 'npm', 'pack', '--json'))
    const tarball = join(scratch, filename)
    fs.renameSync(join(clone, filename), tarball)
    fs.rmSync(join(clone, 'node_modules'), { recursive: true })

    const folder = await install('--ignore-scripts', '--omit=dev', tarball)
    await use(folder, 'node_modules/.bin/croft', { hasTerminal: process.platform !== 'linux' })
  })

  test('from a git URL, globally, although a download of a dependency fails', async () => {
    const folder = await install('--global', `git+${pathToFileURL(clone).href}`)
    await use(folder, 'bin/croft', { hasTerminal: true })
  })
})

function changeTimesIn(folder) {
  const paths = fs.readdirSync(folder, { recursive: true })
  return new Map(paths.map((path) => [path, fs.lstatSync(join(folder, path)).mtimeMs]))
}
