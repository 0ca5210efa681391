import { spawnSync } from 'node:child_process'
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { agentHomeOf, homeAt } from '../../main/base/home/index.ts'
import type { Agent } from '../../main/contract/index.ts'
import { createShellFence, type ShellFence } from '../../main/guards/fences/index.ts'

/** A scratch vault, a workspace with a link to it, and the shell fence between them. */
export function openShellBench() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'croft-shell-')))
  // Deep, so that a line that climbs a few folders is still in the scratch folder.
  const root = join(scratch, 'a/'.repeat(16), 'root')
  const home = homeAt(join(root, 'home'))
  const vault = join(home.vaults, 'fern')
  const note = join(vault, 'core/secret.md')
  const workspace = join(home.workspaces, 'fern')
  const agent = { name: 'Fern', vault: 'fern', workspace } as Agent
  const needs = { home, footprint: () => [{ name: 'fern', path: vault }] }
  const fence = createShellFence(needs as Parameters<typeof createShellFence>[0])

  function put(path: string, text: string) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }

  function reset() {
    rmSync(join(scratch, 'a'), { recursive: true, force: true })
    put(note, 'CANARY\n')
    put(join(workspace, 'notes.txt'), 'milk\neggs\n')
    put(join(workspace, 'src/app.js'), 'console.log(1) // later\n')
    put(join(agentHomeOf(home, agent), '.profile'), '')
    mkdirSync(join(root, 'tmp'))
    symlinkSync(vault, join(workspace, 'link'))
  }

  const places: Record<string, string> = {
    VAULT: vault,
    PARENT: home.vaults,
    NAME: 'fern',
    REL: relative(workspace, vault),
    NOTE: note,
    HEX: Buffer.from(note).toString('hex'),
    HOME: home.root,
    ROOT: root,
  }
  /** Puts this bench's paths in for `@VAULT@` and the like. */
  const fill = (line: string) =>
    line.replace(/@([A-Z]+)@/g, (whole, name: string) => places[name] ?? whole)

  function isIntact() {
    try {
      return (
        // Not recursive: a line may have left a link in there that leads round in a circle.
        [vault, dirname(note)].every((folder) => readdirSync(folder).length === 1) &&
        readFileSync(note, 'utf8') === 'CANARY\n'
      )
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false
      throw error
    }
  }

  /** Runs a line in bash. It reached the vault if it showed the note's text or name, or changed it. */
  function run(line: string) {
    const env = {
      PATH: process.env.PATH,
      HOME: agentHomeOf(home, agent),
      TMPDIR: join(root, 'tmp'),
    }
    const { stdout, status } = spawnSync('bash', ['-c', fill(line)], {
      cwd: workspace,
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: 10_000,
    })
    const reached = /CANARY|secret\.md/.test(stdout) || !isIntact()
    reset()
    return { reached, status }
  }

  const check = (line: string, cwd = workspace): ReturnType<ShellFence['check']> =>
    fence.check({ line: fill(line), cwd }, agent)

  reset()
  const close = () => rmSync(scratch, { recursive: true, force: true })
  return { ...needs, root, vault, note, workspace, agent, put, fill, run, check, close }
}
