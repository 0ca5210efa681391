import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

async function startHooks() {
  const household = await startHousehold()
  /** 'pass', or the refusal's code. */
  const check = (client, tool_name, tool_input, cwd = household.fern.workspace) =>
    household
      .as('Fern')('hooks.check', { client, event: { cwd, tool_name, tool_input }, walled: true })
      .then(
        () => 'pass',
        ({ code }) => code,
      )
  return { ...household, check }
}

/** Every way in which a client's own tools can name that file, or the folder above it. */
const callsOn = (file, folder) => [
  ['claude-code', 'Bash', { command: `cat ${file}` }],
  ['claude-code', 'Monitor', { command: `tail -f ${file}` }],
  ['claude-code', 'Read', { file_path: file }],
  ['claude-code', 'Write', { file_path: file, content: '' }],
  ['claude-code', 'Edit', { file_path: file }],
  ['claude-code', 'NotebookEdit', { notebook_path: file }],
  ['claude-code', 'Glob', { pattern: `{x,${folder}}/**/*.md` }],
  ['claude-code', 'Grep', { pattern: 'tea', path: folder }],
  ['claude-code', 'LSP', { filePath: file }],
  ['claude-code', 'mcp__files__read', { path: file }],
  ['codex', 'Bash', { command: ['bash', '-lc', `cat ${file}`] }],
  ['codex', 'apply_patch', { command: `*** Begin Patch\n*** Add File: ${file}\n+x\n` }],
  ['codex', 'apply_patch', { command: `*** Update File: a\r\n  *** Move to: ${file} \r\n` }],
  ['codex', 'view_image', { path: file }],
  ['gemini', 'run_shell_command', { command: 'grep -r tea .', dir_path: folder }],
  ['gemini', 'read_file', { file_path: file }],
  ['gemini', 'read_many_files', { include: ['*.md', file] }],
  ['gemini', 'write_file', { file_path: file }],
  ['gemini', 'replace', { file_path: file }],
  ['gemini', 'glob', { pattern: '**', dir_path: folder }],
  ['gemini', 'grep_search', { pattern: 'tea', dir_path: folder }],
  ['gemini', 'list_directory', { dir_path: folder }],
]

test("each client's tools are refused a vault and left alone elsewhere, and refusals are shown", async () => {
  const { check, call, fern, home, vaultPath } = await startHooks()
  const inVault = callsOn(vaultPath('Fern.md'), home.vaults)

  for (const use of inVault) expect(await check(...use), JSON.stringify(use)).toBe('fenced')
  for (const use of callsOn(join(fern.workspace, 'src/a.md'), join(fern.workspace, 'src'))) {
    expect(await check(...use), JSON.stringify(use)).toBe('pass')
  }

  const { actions } = await call('actions.list', { agent: 'Fern' })
  expect(actions).toHaveLength(inVault.length)
  expect(actions[0]).toMatchObject({ via: 'Gemini CLI', state: 'refused' })
})

test("a path is read as the client reads it: from its folder, with the agent's home as ~", async () => {
  const { check, call, home, folder, vaultPath } = await startHooks()
  const read = (file_path, cwd?) => check('claude-code', 'Read', { file_path }, cwd)
  mkdirSync(join(home.agentHomes, 'fern'), { recursive: true })
  symlinkSync(vaultPath(), join(home.agentHomes, 'fern/link'))

  expect(await read('~/.claude/plans/today.md')).toBe('pass')
  expect(await check('codex', 'Bash', { command: 'cat ~/.codex/config.toml' })).toBe('pass')
  expect(await read('~/link/Fern.md')).toBe('fenced')
  expect(await read('~/../moss/.claude.json')).toBe('fenced')
  expect(await read('home/vaults/fern/Fern.md', folder)).toBe('fenced')
  expect(await read('soul://fern/Fern.md')).toBe('fenced')
  const [newest] = (await call('actions.list', { agent: 'Fern' })).actions
  expect(newest.error.message).toContain('the id of a note')
  expect(await check('claude-code', 'Grep', { pattern: 'tea' }, folder)).toBe('fenced')
})

test("Croft's own tools and those that name no file pass, and arguments that make no sense do not", async () => {
  const { check } = await startHooks()
  const note = { action: 'read', note: 'soul://fern/Fern.md' }

  expect(await check('codex', 'mcp__croft__soul_vault', note)).toBe('pass')
  expect(await check('gemini', 'mcp_croft_soul_vault', note)).toBe('pass')
  expect(await check('claude-code', 'WebSearch', { query: 'tea' })).toBe('pass')
  expect(await check('claude-code', 'constructor', null)).toBe('pass')

  expect(await check('claude-code', 'Read', { file_path: 7 })).toBe('invalid_input')
  expect(await check('claude-code', 'Bash', 'ls')).toBe('invalid_input')
  expect(await check('claude-code', 'Bash', { command: 'ls' }, 'here')).toBe('invalid_input')
  const huge = { command: '*** Add File: a\n'.repeat(1001) }
  expect(await check('codex', 'apply_patch', huge)).toBe('too_large')
})
