import { todoKindOf } from '../../agent/sensorium/index.ts'
import type { AgentCaller, Caller } from '../../base/caller.ts'
import { foldCase, lineEndOf } from '../../base/text.ts'
import { CroftError, type Parsed, type TodoItem } from '../../contract/index.ts'
import type { Agents } from '../../records/household/index.ts'
import {
  type Door,
  firstFree,
  noteId,
  parseNote,
  parseNoteId,
  slugOf,
  withFields,
} from '../../records/vault/index.ts'

export interface TodoNeeds {
  door: Door
  agents: Agents
}

/** A write of one note, worked out and not yet made. */
export type Writing = Parsed<'notes.write'>

export interface TodoList {
  /** Open items first, the soonest due at the top. */
  of(owners: AgentCaller[]): Promise<{ items: TodoItem[]; isCut: boolean }>
  adding(owner: AgentCaller, item: Parsed<'todos.add'>): Promise<Writing>
  changing(caller: Caller, changes: Parsed<'todos.update'>): Promise<Writing>
  /** The agent on whose list that note is. */
  ownerOf(caller: Caller, id: string): AgentCaller
  vaultOf(owner: AgentCaller): string
}

type Marks = Pick<TodoItem, 'isDone' | 'energy' | 'due'>

export const todoFolder = 'todos/'
const mostItems = 5000

export function createTodoList({ door, agents }: TodoNeeds): TodoList {
  /** For each agent, by revision. It holds none of a note's words. */
  const read = new Map<string, Map<string, Marks>>()
  const vaultOf = ({ person, agent }: AgentCaller) => door.vaultOf(person.id, agent.id)

  async function notesOf(owner: AgentCaller) {
    const { person } = owner
    const [notes = []] = await door.serve({ person }, vaultOf(owner), [todoFolder], mostItems + 1)
    return notes
  }

  async function itemsOf(owner: AgentCaller): Promise<TodoItem[]> {
    const { agent } = owner
    const [known, items] = [new Map<string, Marks>(), [] as TodoItem[]]
    for (const note of await notesOf(owner)) {
      const { id, revision, description } = note
      const marks = read.get(agent.id)?.get(revision) ?? marksIn(await note.readFields())
      known.set(revision, marks)
      items.push({ id, revision, agent: agent.name, title: titleOf(description), ...marks })
    }
    read.set(agent.id, known)
    return items
  }

  return {
    vaultOf,

    async of(owners) {
      const lists = await Promise.all(owners.map(itemsOf))
      const rank = ({ isDone, due }: TodoItem) => `${Number(isDone)}${due ?? 'never'}`
      return {
        items: lists
          .flatMap((items) => items.slice(0, mostItems))
          .sort((one, other) => rank(one).localeCompare(rank(other))),
        isCut: lists.some(({ length }) => length > mostItems),
      }
    },

    async adding(owner, { title, details, energy, due }) {
      const taken = new Set((await notesOf(owner)).map(({ id }) => foldCase(id)))
      if (taken.size >= mostItems) {
        throw new CroftError('too_large', 'A to-do list holds at most 5,000 items.', {
          remedy: 'Remove some that are done.',
        })
      }

      const idOf = (name: string) => noteId(vaultOf(owner), `${todoFolder}${name}.md`)
      const name = firstFree(slugOf(title, 'item'), (each) => !taken.has(foldCase(idOf(each))))
      const head = withFields('', { description: title, status: 'open', energy, due })
      const text = details.trim() === '' ? head : `${head}${details.trimEnd()}\n`
      return { id: idOf(name), text, expectedRevision: null }
    },

    async changing(caller, { id, expectedRevision, title, isDone, energy, due }) {
      const note = await door.handlers['notes.read']({ id }, caller)
      const { head, body, fields, problem } = parseNote(note.text)
      if (problem)
        throw new CroftError('invalid_input', problem, { remedy: 'Mend the note first.' })

      const status = isDone === undefined ? undefined : isDone ? 'done' : 'open'
      // A note that was written by hand may say `done: true`, which would outvote the status.
      const done = 'done' in fields ? isDone : undefined
      const changes = Object.entries({ description: title, status, done, energy, due })
      const given = Object.fromEntries(changes.filter(([, value]) => value !== undefined))
      const text = withFields(head, given, lineEndOf(note.text)) + body
      return { id: note.id, text, expectedRevision: expectedRevision ?? note.revision }
    },

    ownerOf(caller, id) {
      const { vault, path } = parseNoteId(id)
      const owner = agents.each(caller).find((each) => vaultOf(each) === vault)
      if (owner && path.startsWith(todoFolder)) return owner
      throw new CroftError('not_found', 'That note is on no to-do list of yours.')
    },
  }
}

/** A note without a description is described by its path. */
export function titleOf(description: string): string {
  return description.replace(/^Todos: /, '')
}

export function marksIn(fields: Record<string, unknown>): Marks {
  const { due, energy } = fields
  return {
    isDone: todoKindOf(fields) === 'ended',
    energy: todoKindOf({ energy }) === 'generative' ? 'generative' : 'consumptive',
    due: typeof due === 'string' && /^\d{4}-\d\d-\d\d/.test(due) ? due.slice(0, 10) : null,
  }
}
