import type { Parsed, Pool } from '../../../contract/index.ts'
import { type Definition, group, listOption, option, readable, switchOption } from '../define.ts'
import { table } from '../terminal.ts'

function described({ name, purpose, members, askers, ownMemory, obstacles }: Pool): string {
  return [
    purpose ? `${name}: ${purpose}` : name,
    `  Takes tasks: ${members.join(', ')}${ownMemory ? ', who may read their own notes' : ''}`,
    `  Hands it tasks: ${askers.join(', ') || 'nobody yet'}`,
    ...obstacles.map(({ asker, member, error }) => `  Not ${asker} to ${member}: ${error.message}`),
  ].join('\n')
}

export const poolCommands: Definition = group('pools', 'Agents that take tasks from others', [
  readable({
    usage: 'list',
    summary: 'List your pools',
    run: (call) => call('pools.list', {}),
    show: ({ pools }) => pools.map(described).join('\n') || 'There are no pools.',
  }),
  readable<Pool>({
    usage: 'set <name>',
    summary: 'Make or change a pool',
    options: [
      option('--purpose <text>', 'the kind of work'),
      listOption('--members <agents>', 'who takes its tasks, such as Moss,Pip'),
      listOption('--askers <agents>', 'who may hand it tasks'),
      switchOption('--own-memory', 'let members read their own notes for a task'),
    ],
    run: (call, { name, purpose, members, askers, ownMemory }: Parsed<'pools.set'>) =>
      call('pools.set', { name, purpose, members, askers, ownMemory }),
    show: described,
  }),
  readable({
    usage: 'remove <name>',
    summary: 'Remove a pool',
    run: (call, { name }: { name: string }) => call('pools.remove', { name }),
    show: () => 'Removed.',
  }),
  readable({
    usage: 'tasks',
    summary: 'List the last tasks that were handed on',
    run: (call) => call('pools.tasks', {}),
    show: ({ tasks }) =>
      table(
        tasks.map((task) => [task.conversationId, task.state, task.pool, task.member, task.title]),
        'No task has been handed on.',
      ),
  }),
])
