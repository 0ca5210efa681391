// What every installed Croft must be able to do. Between them these load each kind of part that
// packing can lose: native modules, threads, child processes, grammars, the page and resources.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import type { Croft, Served } from '../support/croft-process.ts'
import { startScriptedModel } from '../support/scripted-model.ts'

const hasShell = process.platform !== 'win32'

export async function useForTheFirstTime(croft: Croft): Promise<Served> {
  const started = await croft.run(['init', '--name', 'Ada'])
  expect(started.status, started.stderr).toBe(0)
  expect(started.stderr).not.toMatch(/Building|Installing/)

  const served = await croft.serve()
  await loadThePage(served)
  await converse(served)
  await readAProject(served, join(croft.folder, 'garden'))
  expect((await served.call('workflows.examples', {})).examples).not.toEqual([])
  return served
}

async function loadThePage({ url }: Served): Promise<void> {
  const page = await (await fetch(url)).text()
  const files = [...page.matchAll(/(?:src|href)="(\.\/[^"]+)"/g)].map(([, path]) => path)

  expect(files).toContainEqual(expect.stringMatching(/\.js$/))
  for (const path of files) expect((await fetch(`${url}/${path}`)).status, path).toBe(200)
}

async function converse(served: Served): Promise<void> {
  const model = await startScriptedModel()
  onTestFinished(model.close)
  const provider = { name: 'Scripted', kind: 'openai-compatible', model: 'tiny' } as const
  const { id: providerId } = await served.call('providers.add', {
    ...provider,
    baseUrl: model.baseUrl,
    contextWindow: 100_000,
  })
  await served.call('agents.create', { name: 'Fern', providerId })
  await served.call('agents.update', { agent: 'Fern', approvals: 'workspace', cadences: false })

  const calls = [
    {
      name: 'soul_vault',
      input: { action: 'write', note: 'olives.md', text: 'Ada likes olives.' },
    },
    { name: 'Write', input: { file_path: 'list.txt', content: 'six figs\n' } },
    { name: 'Grep', input: { pattern: 'figs', output_mode: 'content' } },
    ...(hasShell ? [{ name: 'Bash', input: { command: 'croft notes list fern' } }] : []),
  ]
  model.script(...calls.map((call) => ({ calls: [call] })), 'Noted.')
  const { id } = await served.call('conversations.create', { agent: 'Fern' })
  const turn = await served.call('conversations.send', { id, text: 'I like olives.', wait: true })

  expect(turn).toMatchObject({ state: 'done', reply: 'Noted.' })
  const [, , found, listed] = model.requests[calls.length].body.messages
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => content)
  expect(found).toContain('six figs')
  if (hasShell) expect(listed).toContain('olives.md')

  await served.call('index.settle', {})
  const { hits } = await served.call('notes.search', { query: 'olives', vault: 'fern' })
  expect(hits.map((hit) => hit.id)).toContain('soul://fern/olives.md')
}

async function readAProject(served: Served, path: string): Promise<void> {
  const names = ['a.cs', 'a.go', 'a.py', 'a.rs', 'a.ts']
  mkdirSync(path)
  for (const name of names) writeFileSync(join(path, name), 'class ( {\n')

  const { id } = await served.call('projects.add', { path })
  const { findings } = await served.call('projects.diagnose', { id })
  const faulty = findings.filter(({ rule }) => rule === 'syntax-error')
  expect(faulty.map((finding) => finding.path).sort()).toEqual(names)
}

export async function useTheTerminal(served: Served): Promise<void> {
  if (!hasShell) return

  const { id } = await served.call('terminals.open', { agent: 'Fern' })
  await served.call('terminals.write', { id, data: 'echo "sum $((40 + 2))"\r' })
  await expect
    .poll(async () => (await served.call('terminals.text', { id })).text)
    .toContain('sum 42')
}
