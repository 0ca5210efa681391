import { join } from 'node:path'
import { z } from 'zod'
import { parseJsonAs } from '../../../base/json.ts'
import { CroftError } from '../../../contract/index.ts'
import { hookSeconds, type Occasion, type OutsideClient, stopHookSeconds } from './client.ts'
import { inlineToml } from './quoting.ts'
import { patches, reads, runs, searches } from './tool-calls.ts'

export const codex: OutsideClient = {
  title: 'Codex',
  program: 'codex',
  npmPackage: '@openai/codex',

  tools: {
    Bash: runs('command', 'workdir'),
    apply_patch: patches('command'),
    view_image: reads('path'),
    read_file: reads('file_path'),
    list_dir: reads('dir_path'),
    grep_files: searches('path'),
  },

  async setUp(occasion) {
    const { croft, hook, stopHook, walled, agentHome } = occasion
    await writeIdentity(occasion)

    const hooked = overrides({
      check_for_update_on_startup: false,
      'analytics.enabled': false,
      // A shared background server would not have this launch's settings.
      'features.daemon_auto_start': false,
      'features.hooks': true,
      'hooks.PreToolUse': [
        { hooks: [{ type: 'command', command: hook, timeout: hookSeconds.client }] },
      ],
      'hooks.Stop': [{ hooks: [{ type: 'command', command: stopHook, timeout: stopHookSeconds }] }],
    })
    const trusted = (await askAboutHooks(occasion, hooked)).map(
      ({ key, currentHash }) => [key, { trusted_hash: currentHash, enabled: true }] as const,
    )

    const rest = overrides({
      'hooks.state': Object.fromEntries(trusted),
      'mcp_servers.croft': {
        command: croft,
        args: ['mcp', '--no-identity'],
        required: true,
        startup_timeout_sec: 30,
        default_tools_approval_mode: 'approve',
      },
      // Its own sandbox cannot always be nested in the wall, and would cut its shell off from croft.
      ...(walled && { sandbox_mode: 'danger-full-access' }),
    })
    return { args: [...hooked, ...rest], environment: { CODEX_HOME: join(agentHome, '.codex') } }
  },
}

function overrides(settings: Record<string, Parameters<typeof inlineToml>[0]>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${inlineToml(value)}`])
}

/** Codex reads this file instead of the AGENTS.md beside it, so that one's text is carried along. */
async function writeIdentity({ identity, agentHome, inside }: Occasion): Promise<void> {
  const own = await inside.read(join(agentHome, '.codex', 'AGENTS.md'))
  await inside.write(join(agentHome, '.codex', 'AGENTS.override.md'), `${identity}\n\n${own}`)
}

const listedHook = z.object({
  key: z.string(),
  source: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
})
const hookList = z.object({
  result: z.object({ data: z.array(z.object({ hooks: z.array(listedHook) })) }),
})

/** Codex skips an untrusted hook without a word. Only it can say which hash to trust. */
async function askAboutHooks({ program, hook, stopHook, inside }: Occasion, settings: string[]) {
  const questions = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'croft', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: {} },
  ]
  const answerIn = (output: string) =>
    output.split('\n').find((line) => parseJsonAs(z.object({ id: z.literal(2) }), line))

  const output = await inside.run(
    [program, ...settings, 'app-server'],
    questions.map((question) => `${JSON.stringify(question)}\n`).join(''),
    (soFar) => answerIn(soFar) !== undefined,
  )
  const found = parseJsonAs(hookList, answerIn(output) ?? '')
    ?.result.data.flatMap(({ hooks }) => hooks)
    .filter(
      ({ source, command }) =>
        source === 'sessionFlags' && (command === hook || command === stopHook),
    )
  if (found?.some(({ command }) => command === hook)) return found

  throw new CroftError('command_failed', "Codex does not list Croft's hook, so it would skip it.", {
    remedy: `Update Codex with: npm install --global ${codex.npmPackage}`,
  })
}
