import { z } from 'zod'
import { toolArguments } from '../../agent/tools/index.ts'
import { excerpt, foldCase } from '../../base/text.ts'
import { type Cadence, CroftError } from '../../contract/index.ts'
import type { Actor, Plan, Tool } from '../../guards/pipeline/index.ts'
import { parseNoteId } from '../../records/vault/index.ts'
import { journal, treeOf } from './instructions.ts'
import type { CadenceNeeds } from './needs.ts'
import type { Pass, Passes } from './passes.ts'

const allowedActions = ['read', 'list', 'search', 'history', 'write', 'append', 'propose']

/** The door as a cadence has it: under its own name, and for adding to its agent's own memory. */
export function doorFor(cadence: Cadence, door: Tool): Tool {
  return {
    ...door,
    async plan(input, actor, conversationId) {
      const { action } = input as { action: string }
      if (!allowedActions.includes(action))
        throw refusal(`The ${cadence} cannot ${action}.`, `It can ${allowedActions.join(', ')}.`)

      const { person, agent } = actor.caller
      const author = { person, agent: { id: agent.id, name: `${agent.name} (${cadence})` } }
      const plan = await door.plan(input, { ...actor, caller: author }, conversationId)
      if (action === 'write' || action === 'append')
        requireReach(cadence, plan, actor, input as object)
      return plan
    },
  }
}

function requireReach(cadence: Cadence, { effects }: Plan, { agent }: Actor, input: object): void {
  const own = `Its own notes go in ${treeOf(cadence)}.`
  for (const id of effects.flatMap((effect) => (effect.kind === 'note' ? (effect.id ?? []) : []))) {
    const { vault, path } = parseNoteId(id)
    const isUnder = (folder: string) => foldCase(path).startsWith(folder)
    if (vault !== agent.vault)
      throw refusal(`The ${cadence} writes only to its agent's own vault.`, own)
    if (isUnder(treeOf(cadence))) continue

    if (cadence === 'archivist' || isUnder('cadences/') || foldCase(id) === foldCase(agent.voice))
      throw refusal(`The ${cadence} does not change ${id}.`, own)
    if (isUnder(journal) && 'expected_revision' in input && input.expected_revision)
      throw refusal('The journal is only ever added to.', 'Use append.')
  }
}

const refusal = (message: string, remedy: string) =>
  new CroftError('forbidden', message, { remedy })

const input = toolArguments({
  text: z.string().trim().min(1).max(300),
  halt: z.boolean().optional().describe('Stop the turn that is running'),
})

export function surfaceFor(
  needs: CadenceNeeds,
  passes: Passes,
  pass: Pass,
): Tool<z.infer<typeof input>> {
  const { conversations } = needs
  const { sourceId, watchedTurn, personId } = pass.task

  async function surface(text: string, halt: boolean): Promise<string> {
    const { person } = needs.people.callerOf(personId)
    const source = conversations.find({ person }, sourceId ?? '')
    const latest = conversations.turns.latest(source)
    const halts = halt && latest?.id === watchedTurn && latest?.state === 'running'

    const remark = `${halts ? 'The subconscious halted this turn' : 'From the subconscious'}: ${text}`
    if (halts) await needs.turns.handlers['conversations.stop']({ id: source.id }, { person })
    conversations.messages.add(source, {
      role: 'notice',
      blocks: [{ type: 'remark', kind: 'surfaced', text: remark }],
    })
    return halt && !halts ? 'Surfaced. The turn was over already.' : 'Surfaced.'
  }

  return {
    name: 'surface',
    description:
      'I bring one thing to the notice of the person, and of myself in that conversation.',
    input,
    plan({ text, halt = false }) {
      if (passes.describe(pass).surfaced !== undefined)
        throw refusal('One item has been surfaced already.', 'Put the rest in a ledger.')
      return {
        summary: excerpt(text, 300),
        effects: [],
        governed: { kind: 'tool', words: text, mendable: ['text'] },
        run: async () => ({ text: await surface(text, halt) }),
      }
    },
  }
}
