import type { AgentCaller, Handlers } from '../../base/caller.ts'
import { createQueue } from '../../base/queue.ts'
import type { TodoItem } from '../../contract/index.ts'
import type { Tool } from '../../guards/pipeline/index.ts'
import { parseNote } from '../../records/vault/index.ts'
import { createTodoList, marksIn, titleOf, type TodoNeeds, type Writing } from './list.ts'
import { createTodoTool } from './tool.ts'

export interface Todos {
  handlers: Handlers<`todos.${string}`>
  tools: Tool[]
}

/** Each agent's to-do list. The notes are all that there is of it, so any editor can keep it too. */
export function createTodos(needs: TodoNeeds): Todos {
  const { door, agents } = needs
  const list = createTodoList(needs)
  // Two items of one title must not both find the same name free.
  const additions = createQueue()

  async function write({ person, agent }: AgentCaller, writing: Writing): Promise<TodoItem> {
    const { id } = await door.handlers['notes.write'](writing, { person })
    const { revision, description, text } = await door.handlers['notes.read']({ id }, { person })
    const marks = marksIn(parseNote(text).fields)
    return { id, revision, agent: agent.name, title: titleOf(description), ...marks }
  }

  return {
    tools: [createTodoTool(door, list)],
    handlers: {
      'todos.list': ({ agent }, caller) =>
        list.of(agent === undefined ? agents.each(caller) : [agents.narrow(caller, agent)]),

      'todos.add'(item, caller) {
        const owner = agents.narrow(caller, item.agent)
        return additions.run(async () => write(owner, await list.adding(owner, item)))
      },

      'todos.update': async (changes, caller) =>
        write(list.ownerOf(caller, changes.id), await list.changing(caller, changes)),
    },
  }
}
