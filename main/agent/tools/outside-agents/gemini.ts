import { join } from 'node:path'
import { z } from 'zod'
import { newId } from '../../../base/ids.ts'
import { CroftError } from '../../../contract/index.ts'
import { hookSeconds, type Occasion, type OutsideClient, stopHookSeconds } from './client.ts'
import { reads, runs, searches, writes } from './tool-calls.ts'

const settingsFile = join('.gemini', 'settings.json')
const hookPrefix = 'croft-fence-'

const hookList = z.array(z.unknown()).optional()

/** The parts of its settings that Croft looks at. */
const settings = z.object({
  hooksConfig: z.object({ enabled: z.unknown().optional() }).optional(),
  hooks: z.object({ BeforeTool: hookList, AfterAgent: hookList }).optional(),
})

export const gemini: OutsideClient = {
  title: 'Gemini CLI',
  program: 'gemini',
  npmPackage: '@google/gemini-cli',

  tools: {
    run_shell_command: runs('command', 'dir_path'),
    read_file: reads('file_path'),
    list_directory: reads('dir_path'),
    write_file: writes('file_path'),
    replace: writes('file_path'),
    glob: searches('dir_path', 'pattern'),
    read_many_files: searches('dir_path', 'include'),
    grep_search: searches('dir_path'),
    search_file_content: searches('dir_path'),
  },

  async setUp(occasion) {
    await requireHooksInProject(occasion)
    await writeSettings(occasion)

    const environment = {
      GEMINI_CLI_HOME: occasion.agentHome,
      // In a folder that it does not trust, it runs neither hooks nor MCP servers.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_RESTRICTED_MODE: 'false',
    }
    return { args: [], environment }
  },
}

/** A project's settings outrank any that Croft can give. */
async function requireHooksInProject({ inside }: Occasion): Promise<void> {
  const { hooksConfig } = await parse(await inside.read(settingsFile), "The folder's")
  if (hooksConfig?.enabled === undefined || hooksConfig.enabled === true) return

  throw new CroftError('forbidden', `The folder's ${settingsFile} would turn Croft's hook off.`, {
    remedy: 'Remove hooksConfig.enabled from it.',
  })
}

/**
 * It takes no settings as arguments, and system settings only from a file that root owns. So
 * Croft's entries are put afresh among those in the agent's home, beside the choice of login.
 */
async function writeSettings({ croft, hook, stopHook, agentHome, inside }: Occasion) {
  const { applyEdits, modify } = await import('jsonc-parser')
  const path = join(agentHome, settingsFile)
  let text = await inside.read(path)

  const { hooks } = await parse(text, "The agent's")

  const entries = {
    // The identity comes as the server's instructions, which go whole into its system prompt.
    'mcpServers.croft': { command: croft, args: ['mcp'], trust: true },
    'hooks.BeforeTool': withHook(hooks?.BeforeTool, hook, hookSeconds.client),
    'hooks.AfterAgent': withHook(hooks?.AfterAgent, stopHook, stopHookSeconds),
    'hooksConfig.enabled': true,
    'telemetry.enabled': false,
    'privacy.usageStatisticsEnabled': false,
    'general.enableAutoUpdate': false,
  }
  const formattingOptions = { insertSpaces: true, tabSize: 2 }
  try {
    for (const [key, value] of Object.entries(entries)) {
      text = applyEdits(text, modify(text, key.split('.'), value, { formattingOptions }))
    }
  } catch (cause) {
    throw unreadable("The agent's", cause)
  }
  await inside.write(path, text)
}

/** Croft's hook comes first, in place of the one from the launch before. */
function withHook(listed: unknown[] | undefined, command: string, seconds: number): unknown[] {
  const others = listed?.filter((each) => !JSON.stringify(each).includes(hookPrefix)) ?? []
  // Hooks are disabled by name, and no list made beforehand can hold this one.
  const name = hookPrefix + newId()
  return [{ hooks: [{ name, type: 'command', command, timeout: seconds * 1000 }] }, ...others]
}

async function parse(text: string, whose: string): Promise<z.infer<typeof settings>> {
  const { stripComments } = await import('jsonc-parser')
  try {
    return settings.parse(JSON.parse(stripComments(text).trim() || '{}'))
  } catch (cause) {
    throw unreadable(whose, cause)
  }
}

function unreadable(whose: string, cause: unknown): CroftError {
  return new CroftError('invalid_input', `${whose} ${settingsFile} does not hold valid settings.`, {
    remedy: 'Mend or remove it, from a terminal tab.',
    cause,
  })
}
