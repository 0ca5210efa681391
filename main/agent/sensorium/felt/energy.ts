import type { AgentCaller } from '../../../base/caller.ts'
import { createQueue } from '../../../base/queue.ts'
import { plural } from '../../../base/text.ts'
import { CroftError, type Energy } from '../../../contract/index.ts'
import { noteId, revisionOf } from '../../../records/vault/index.ts'
import type { SensoriumNeeds } from '../needs.ts'

/** The balance of an agent's to-do list. Croft writes it to the agent's memory when it changes. */
export interface EnergyKeeper {
  of(caller: AgentCaller): Promise<Energy>
  idle(): Promise<void>
}

type Task = 'generative' | 'consumptive' | 'ended'

const [tasksFolder, energyPath] = ['todos/', 'felt/energy.md']
const mostTasks = 5000
const endings = ['done', 'cancelled', 'canceled', 'dropped']

export function createEnergyKeeper({ door, people, log }: SensoriumNeeds): EnergyKeeper {
  const writes = createQueue()
  const due = new Set<string>()
  /** For each agent, its tasks by revision. */
  const read = new Map<string, Map<string, Task>>()

  async function of({ person, agent }: AgentCaller): Promise<Energy> {
    const vault = door.vaultOf(person.id, agent.id)
    const [notes = []] = await door.serve({ person }, vault, [tasksFolder], mostTasks)
    const [known, tasks] = [new Map<string, Task>(), [] as Task[]]
    for (const note of notes) {
      const task = read.get(agent.id)?.get(note.revision) ?? todoKindOf(await note.readFields())
      known.set(note.revision, task)
      tasks.push(task)
    }
    read.set(agent.id, known)

    const count = (kind: Task) => tasks.filter((task) => task === kind).length
    const [generative, consumptive] = [count('generative'), count('consumptive')]
    const live = generative + consumptive
    return { balance: live === 0 ? null : generative / live, generative, consumptive }
  }

  async function write({ person, agent }: AgentCaller): Promise<void> {
    const vault = door.vaultOf(person.id, agent.id)
    const content = Buffer.from(noteOn(await of({ person, agent })))
    const expected =
      (await door.bulk.revisions({ person }, vault, [energyPath])).get(energyPath) ?? null
    if (expected === revisionOf(content)) return

    const changes = [{ path: energyPath, expected, content }]
    const refused = await door.bulk.write({ person }, vault, {
      summary: 'Measure energy',
      changes,
      isCrofts: true,
    })
    if (refused.size > 0)
      throw new CroftError(
        'revision_conflict',
        `${noteId(vault, energyPath)} is being edited by hand.`,
      )
  }

  door.onChanged(({ personId, agentId }, paths) => {
    if (!agentId || due.has(agentId) || !paths.some((path) => path.startsWith(tasksFolder))) return
    due.add(agentId)
    writes
      .run(async () => {
        due.delete(agentId)
        await write(people.agentCaller(personId, agentId))
      })
      .catch((error: unknown) => log.failure("writing an agent's energy", error))
  })

  return { of, idle: () => writes.drained() }
}

/** What the frontmatter of a note in `todos/` makes of it. */
export function todoKindOf({ status, done, energy }: Record<string, unknown>): Task {
  const word = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : '')
  if (done === true || endings.includes(word(status))) return 'ended'
  return word(energy) === 'generative' ? 'generative' : 'consumptive'
}

function noteOn({ balance, generative, consumptive }: Energy): string {
  return [
    '---',
    'description: The balance of my to-do list, as Croft measures it',
    `balance: ${balance === null ? 'null' : balance.toFixed(2)}`,
    'provenance: Croft derives this from todos/. It is no sensor evidence, and prescribes nothing.',
    '---',
    `${plural(generative + consumptive, 'live task')}: ${generative} generative, ${consumptive} consumptive.`,
    '',
  ].join('\n')
}
