import { z } from 'zod'
import type { AgentCaller } from '../../../base/caller.ts'
import {
  bodyActs,
  CroftError,
  describeFelt,
  fieldName,
  fieldNames,
} from '../../../contract/index.ts'
import { type Plan, type Tool, wordless } from '../../../guards/pipeline/index.ts'
import { toolArguments, wholeNumber } from '../../tools/index.ts'
import type { FeltState } from '../felt/index.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { SensoriumParts } from '../parts.ts'
import { viewFor } from '../views.ts'
import { planAct } from './body-acts.ts'
import { reportBelief, reportEntry } from './body-reports.ts'

const input = toolArguments(
  {
    action: z.enum(['read', 'chronology', 'felt', 'note', ...bodyActs]),
    field: fieldName.optional().describe('Only this one'),
    text: z.string().max(1000).optional().describe('To note or to notify'),
    minutes: wholeNumber.optional().describe('To keep awake'),
    drive: z.string().max(1000).optional().describe('To eject: its label'),
  },
  { message: 'text' },
)
type Arguments = z.infer<typeof input>

const entriesShown = 30

export function createBodyTool(
  needs: SensoriumNeeds,
  parts: SensoriumParts,
  felt: FeltState,
): Tool<Arguments> {
  const { chronology } = parts
  const now = () => needs.clock.now().getTime()

  /** Attention leaves its mark in the chronology, under the agent's name, and none on a belief. */
  function attend(
    { person, agent }: AgentCaller,
    kind: 'look' | 'note',
    text: string,
    { field }: Arguments,
  ): void {
    chronology.add(person.id, { kind, at: now(), text, field, agent: agent.name })
  }

  async function read(caller: AgentCaller, given: Arguments): Promise<string> {
    await parts.polling.firstRound()
    const personId = caller.person.id
    const beliefs = (given.field ? [given.field] : fieldNames).map((field) =>
      reportBelief(field, viewFor(parts, personId, field, now())),
    )
    const silent = parts.sources
      .seenBy(personId)
      .filter((source) => parts.intake.health(source) === 'silent')
      .map(
        ({ name }) =>
          `The source ${JSON.stringify(name)} is silent, which is not the same as quiet.`,
      )
    const waits = parts.holding.work()
    attend(caller, 'look', `Looked at ${given.field ?? 'every field'}.`, given)
    return [...beliefs, ...silent, ...(waits ? [`Heavy work should wait: ${waits}.`] : [])].join(
      '\n',
    )
  }

  function recount({ person }: AgentCaller, { field }: Arguments): string {
    const { entries } = chronology.list(person.id, { field, limit: entriesShown })
    return entries.map(reportEntry).join('\n') || 'Nothing has been noted.'
  }

  function planOf(given: Arguments, caller: AgentCaller): Promise<Plan> | Plan {
    const inward = (summary: string, report: () => string | Promise<string>): Plan => ({
      summary,
      effects: [],
      governed: wordless,
      run: async () => ({ text: await report() }),
    })
    const { action, text = '' } = given

    switch (action) {
      case 'read':
        return inward('Sense the computer', () => read(caller, given))
      case 'chronology':
        return inward('Read the chronology', () => recount(caller, given))
      case 'felt':
        return inward('Read its felt state', async () => describeFelt(await felt.read(caller)))
      case 'note': {
        if (text.trim() === '') throw new CroftError('invalid_input', 'note needs a text.')
        const plan = inward('Write in the chronology', () => {
          attend(caller, 'note', text, given)
          return 'Noted under my name. It changes no belief.'
        })
        return { ...plan, governed: { kind: 'tool', words: text, mendable: ['text'] } }
      }
      default:
        return planAct(needs, parts, { act: action, given, caller })
    }
  }

  return {
    name: 'body',
    description:
      'I sense the computer that I run on. read: beliefs, with age and confidence; unknown is not ' +
      'zero. chronology: notable changes. felt: my pressure, energy, posture and mood. note: my ' +
      'own remark, which is no evidence. The other actions act on the computer, as its owner allows.',
    offeredWith: ['Read'],
    input,
    plan: async (given, { caller }) => ({ ...(await planOf(given, caller)), admittedBy: ['Read'] }),
  }
}
