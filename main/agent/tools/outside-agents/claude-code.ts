import { join } from 'node:path'
import { hookSeconds, type OutsideClient, stopHookSeconds } from './client.ts'
import { reads, runs, searches, writes } from './tool-calls.ts'

export const claudeCode: OutsideClient = {
  title: 'Claude Code',
  program: 'claude',
  npmPackage: '@anthropic-ai/claude-code',

  tools: {
    Bash: runs('command'),
    Read: reads('file_path'),
    LS: reads('path'),
    Write: writes('file_path'),
    Edit: writes('file_path'),
    MultiEdit: writes('file_path'),
    NotebookEdit: writes('notebook_path'),
    Glob: searches('path', 'pattern'),
    Grep: searches('path'),
  },

  async setUp({ croft, hook, stopHook, identity, agentHome, inside }) {
    // In a file, since every account on the machine can read a program's arguments.
    const identityFile = join(agentHome, '.croft', 'identity.md')
    await inside.write(identityFile, identity)

    // Otherwise the model would have to search for the door before it could use it.
    const server = { command: croft, args: ['mcp', '--no-identity'], alwaysLoad: true }
    const handler = { type: 'command', command: hook, timeout: hookSeconds.client }
    const settings = {
      // These settings outrank a project's, which could otherwise turn every hook off.
      disableAllHooks: false,
      hooks: {
        PreToolUse: [{ matcher: '*', hooks: [{ ...handler, onFailure: 'block' }] }],
        Stop: [{ hooks: [{ type: 'command', command: stopHook, timeout: stopHookSeconds }] }],
      },
      // Croft's own pipeline asks where a yes is needed.
      permissions: { allow: ['mcp__croft'] },
    }

    return {
      args: [
        `--mcp-config=${JSON.stringify({ mcpServers: { croft: server } })}`,
        `--append-system-prompt-file=${identityFile}`,
        `--settings=${JSON.stringify(settings)}`,
      ],
      environment: {
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_TELEMETRY: '1',
        DISABLE_AUTOUPDATER: '1',
      },
    }
  },
}
