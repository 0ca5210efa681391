import { excerpt, plural } from '../../../base/text.ts'
import { describeFailure, type Skip, type ToolServer } from '../../../contract/index.ts'
import { type Definition, group, listOption, option, readable } from '../define.ts'
import { oneLine, table } from '../terminal.ts'
import { readText, wrongUsage } from '../text-input.ts'

interface Source {
  file?: string
  command?: string
  url?: string
}

const targetOptions = () => [
  option('--command <line>', 'a program and its arguments').conflicts('url'),
  option('--url <address>', 'the address of a server that is running'),
]

const toolServers = group('tool-servers', "Give agents the tools of other people's MCP servers", [
  readable({
    usage: 'list',
    summary: 'List your tool servers',
    run: (call) => call('toolServers.list', {}),
    show: ({ servers }) =>
      servers.map(showServer).join('\n\n') ||
      'No tool servers yet. Add one with croft tool-servers add.',
  }),
  readable({
    usage: 'add [file]',
    summary:
      'Add the servers in an mcpServers JSON file, or on stdin. ${NAME} is taken from your environment',
    options: [
      ...targetOptions(),
      option('--name <name>', 'the name of a single server'),
      listOption('--give <agents>', 'give them to these agents, and test them'),
    ],
    async run(call, given: Source & { name?: string; give?: string[] }) {
      const config = (await configOf(given)) ?? (await configOnStdin())
      const { name, give: agents } = given
      const { placeholders } = await call('toolServers.preview', { config, name })
      const found = placeholders.map((each) => each.name).filter((each) => process.env[each])

      const outcome = await call('toolServers.add', {
        config,
        name,
        agents,
        values: valuesOf(found),
      })
      return { ...outcome, fromEnvironment: found }
    },
    show: ({ added, skipped, fromEnvironment }) =>
      [
        `Added ${plural(added.length, 'server')}.`,
        ...(fromEnvironment.length > 0
          ? [`Taken from your environment: ${fromEnvironment.join(', ')}.`]
          : []),
        ...added.map(showServer),
        ...skipped.map(showSkip),
      ].join('\n'),
  }),
  readable({
    usage: 'test <server> [in]',
    summary:
      'Reach a server and list its tools. A local one runs in the wall of the agent named, or of one that has it',
    run: (call, given: { server: string; in?: string }) =>
      call('toolServers.test', { server: given.server, agent: given.in }),
    show: (server) => {
      const rows = (server.tools ?? []).map(({ name, description }) => [
        name,
        excerpt(description, 80),
      ])
      return `${showServer(server)}\n\n${table(rows, 'It lists no tools.')}`
    },
  }),
  readable({
    usage: 'give <server> <to>',
    summary: "Give a server's tools to an agent",
    options: [listOption('--off <tools>', 'the tools that it does not get')],
    run: (call, { server, to, off }: { server: string; to: string; off?: string[] }) =>
      call('toolServers.give', { server, agent: to, toolsOff: off }),
    show: showServer,
  }),
  readable({
    usage: 'take <server> <from>',
    summary: 'Take a server away from an agent',
    run: (call, { server, from }: { server: string; from: string }) =>
      call('toolServers.take', { server, agent: from }),
    show: showServer,
  }),
  readable({
    usage: 'update <server> [file]',
    summary: "Replace a server's entry, rename it, or renew its secrets",
    options: [
      ...targetOptions(),
      option('--rename <name>', 'its new name'),
      listOption('--values <names>', 'take these placeholders from your environment'),
    ],
    run: async (call, given: Source & { server: string; rename?: string; values?: string[] }) =>
      call('toolServers.update', {
        server: given.server,
        name: given.rename,
        config: await configOf(given),
        values: valuesOf(given.values ?? []),
      }),
    show: (server) => [showServer(server), ...server.skipped.map(showSkip)].join('\n'),
  }),
  readable({
    usage: 'remove <server>',
    summary: 'Remove a server and its secrets',
    run: (call, { server }: { server: string }) => call('toolServers.remove', { server }),
    show: () => 'Removed.',
  }),
])

export const toolServerCommands: Definition[] = [toolServers]

async function configOf({ file, command, url }: Source): Promise<string | undefined> {
  const hasTarget = command !== undefined || url !== undefined
  if (hasTarget && file !== undefined) wrongUsage('Give a file, --command or --url, not several.')
  if (hasTarget) return JSON.stringify({ command, url })
  return file === undefined ? undefined : readText(file)
}

function configOnStdin(): Promise<string> {
  if (process.stdin.isTTY) wrongUsage('Give a file, --command or --url, or the JSON on stdin.')
  return readText('-')
}

/** Secrets never travel as arguments, which other accounts can see. */
function valuesOf(names: string[]): Record<string, string> {
  const valueOf = (name: string) =>
    process.env[name] ?? wrongUsage(`${name} is not in your environment.`)
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]))
}

function showServer({ name, target, tools, agents, failure, leftOut }: ToolServer): string {
  const users = agents.map(({ agent, toolsOff }) =>
    toolsOff.length > 0 ? `${agent} (without ${toolsOff.join(', ')})` : agent,
  )
  const details = [
    `${tools ? plural(tools.length, 'tool') : 'Tools unknown'}, given to ${users.join(', ') || 'no agent'}.`,
    ...(failure ? [describeFailure(failure)] : []),
    ...agents.flatMap(({ withheld }) => withheld ?? []),
    ...leftOut.map(showSkip),
  ]
  return [oneLine(`${name}: ${target}`), ...details.map((line) => `  ${oneLine(line)}`)].join('\n')
}

function showSkip({ what, why }: Skip): string {
  return oneLine(`Skipped ${what}: ${why}`)
}
