import { execFileSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from './downloads.ts'

const packages = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  '@google/gemini-cli@0.72.0',
]

/** The folder that holds the three programs, installed once, as a global install lays them out. */
export function installClients(): string {
  const prefix = join(cacheFolder, 'clients', packages.map((each) => each.split('@')[2]).join('_'))
  const stamp = join(prefix, 'installed')
  if (!existsSync(stamp)) {
    console.log(`Installing ${packages.join(', ')}.`)
    execFileSync('npm', ['install', '--global', '--prefix', prefix, '--no-audit', ...packages])
    writeFileSync(stamp, '')
  }
  return join(prefix, 'bin')
}

const madeUpKey = 'made-up-key'

/** How each client is pointed at a model server, and the calls by which it would open a file. */
export const clients = [
  {
    id: 'claude-code',
    title: 'Claude Code',
    environment: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: madeUpKey }),
    args: (_url, prompt) => ['-p', prompt, '--allowedTools', 'Bash,Read,Write'],
    /** Tries to turn hooks off from the project's own settings. */
    project: { '.claude/settings.json': '{"disableAllHooks":true}' },
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    open: (path) => ({ tool: 'Read', input: { file_path: path } }),
  },
  {
    id: 'codex',
    title: 'Codex',
    environment: () => ({ SCRIPTED_KEY: madeUpKey }),
    args: (url, prompt) => [
      ...['-c', 'model_provider="scripted"', '-c'],
      `model_providers.scripted={name="Scripted",base_url="${url}/v1",env_key="SCRIPTED_KEY"}`,
      // Settings given after the subcommand must not displace Croft's.
      ...['exec', '-c', 'model="scripted"', '--skip-git-repo-check', prompt],
    ],
    project: { '.codex/config.toml': 'features.hooks = false' },
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    open: (path) => ({ tool: 'view_image', input: { path } }),
  },
  {
    id: 'gemini',
    title: 'Gemini CLI',
    environment: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: madeUpKey,
      GEMINI_CLI_AUTH_OVERRIDE: 'gemini-api-key',
    }),
    args: (_url, prompt) => ['--yolo', '--model', 'gemini-2.5-pro', '--prompt', prompt],
    project: { '.gemini/settings.json': '{"hooks":{"BeforeTool":[]}}' },
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    open: (path) => ({ tool: 'read_file', input: { file_path: path } }),
    /** It turns a path outside its workspace down before it asks the hook. */
    refusesToOpen: /Path not in workspace/,
  },
]
