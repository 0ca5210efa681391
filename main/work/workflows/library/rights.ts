import { type Caller, requireAgent } from '../../../base/caller.ts'
import { CroftError, type Subject } from '../../../contract/index.ts'
import type { Agents } from '../../../records/household/index.ts'
import type { Author, Step } from '../definition.ts'
import type { Catalogue } from './library.ts'
import { outOfReach } from './sealing.ts'
import type { Definition } from './shelf.ts'

export function nounOf({ kind }: Pick<Subject, 'kind'>): string {
  return kind === 'step' ? 'custom step' : kind
}

/** What an agent publishes runs commands, so it takes the same toggle as they do. */
export function requireBash(caller: Caller, agents: Agents): void {
  if (caller.agent === undefined || agents.settingsOf(requireAgent(caller)).tools.Bash) return

  throw new CroftError('forbidden', `${caller.agent.name} cannot publish while its Bash is off.`, {
    remedy: "Switch Bash on in the agent's settings.",
  })
}

export function requireReplaceable(
  { caller: { agent }, conversationId }: Author,
  subject: Subject,
  existing: Definition | undefined,
  catalogue: Catalogue,
): void {
  if (agent === undefined) return
  if (catalogue.isSealed(subject)) throw outOfReach(subject)
  if (existing === undefined) return

  const { creatorId, activeNumber } = existing
  if (creatorId === null || (creatorId !== agent.id && conversationId === undefined)) {
    const creator = creatorId === null ? 'a person' : 'another agent'
    const cause = `The ${nounOf(subject)} "${subject.name}" was made by ${creator}, and ${agent.name} may not replace it.`
    throw new CroftError('forbidden', cause, { remedy: 'Publish it under another name.' })
  }

  const active = subject.kind === 'workflow' && catalogue.workflow(subject.name, activeNumber)
  if (active) requireNoGrader(active.steps, catalogue)
}

export function requireNoGrader(steps: Step[], catalogue: Catalogue): void {
  const { sealed } = catalogue.closureOf(steps)
  if (sealed) throw outOfReach(sealed)
}
