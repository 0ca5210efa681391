import { z } from 'zod'
import { toolArguments } from '../../agent/tools/index.ts'
import type { AgentCaller } from '../../base/caller.ts'
import { parseInput } from '../../base/failures.ts'
import { excerpt } from '../../base/text.ts'
import { methods, type TodoItem } from '../../contract/index.ts'
import { type ActionOutput, type Plan, type Tool, wordless } from '../../guards/pipeline/index.ts'
import { type Door, noteId, parseNoteId } from '../../records/vault/index.ts'
import { todoFolder, type TodoList, type Writing } from './list.ts'

const input = toolArguments(
  {
    action: z.enum(['list', 'add', 'done']),
    text: z.string().optional().describe('A new title, or a listed name'),
    due: z.string().optional().describe('YYYY-MM-DD'),
    generative: z.boolean().optional().describe('Creative, not a chore'),
  },
  { title: 'text', name: 'text', id: 'text' },
)
type Arguments = z.infer<typeof input>

const mostListed = 100

const nameOf = (id: string) => parseNoteId(id).path.slice(todoFolder.length).replace(/\.md$/, '')

export function createTodoTool(door: Door, list: TodoList): Tool<Arguments> {
  async function write(caller: AgentCaller, writing: Writing, text: string): Promise<ActionOutput> {
    const diff = await door.preview('notes.write', writing, caller)
    const { id, revision, previousRevision } = await door.handlers['notes.write'](writing, caller)
    return { text, change: { kind: 'note', id, revision, previousRevision, diff } }
  }

  function planList(caller: AgentCaller): Plan {
    return {
      summary: 'Read its to-do list',
      admittedBy: ['Read'],
      effects: [{ kind: 'note', access: 'read', vault: list.vaultOf(caller) }],
      governed: wordless,
      async run() {
        const open = (await list.of([caller])).items.filter(({ isDone }) => !isDone)
        const lines = open.slice(0, mostListed).map(report)
        if (open.length > mostListed) lines.push(`And ${open.length - mostListed} more.`)
        return { text: lines.join('\n') || 'Nothing is open.' }
      },
    }
  }

  async function planAdd(caller: AgentCaller, { text, due, generative }: Arguments): Promise<Plan> {
    const request = {
      agent: caller.agent.name,
      title: text,
      due: due === '' ? undefined : due,
      energy: generative ? 'generative' : 'consumptive',
    }
    const item = parseInput(methods['todos.add'].input, request, 'todo')
    const writing = await list.adding(caller, item)
    return {
      summary: `Put "${excerpt(item.title, 60)}" on its to-do list`,
      admittedBy: ['Write', 'Edit'],
      effects: [{ kind: 'note', access: 'write', vault: list.vaultOf(caller), id: writing.id }],
      governed: { kind: 'note', words: item.title, mendable: ['text'] },
      run: () => write(caller, writing, `Added as ${nameOf(writing.id)}.`),
    }
  }

  function planDone(caller: AgentCaller, { text = '' }: Arguments): Plan {
    const vault = list.vaultOf(caller)
    const name = text.trim().replace(/^todos\/|\.md$/g, '')
    const id = noteId(vault, `${todoFolder}${name}.md`)
    return {
      summary: `Tick off ${excerpt(nameOf(id), 60)}`,
      admittedBy: ['Write', 'Edit'],
      effects: [{ kind: 'note', access: 'write', vault, id }],
      governed: { kind: 'note', words: '' },
      run: async () =>
        write(caller, await list.changing(caller, { id, isDone: true }), 'Ticked off.'),
    }
  }

  return {
    name: 'todo',
    description: 'My to-do list, kept as notes in todos/.',
    offeredWith: ['Write', 'Edit'],
    input,
    plan(given, { caller }) {
      if (given.action === 'list') return planList(caller)
      return (given.action === 'add' ? planAdd : planDone)(caller, given)
    },
  }
}

function report({ id, title, due, energy }: TodoItem): string {
  return `${nameOf(id)}: ${excerpt(title, 300)} (${energy}${due ? `, due ${due}` : ''})`
}
