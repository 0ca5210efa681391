import { CroftError, type Subject } from '../../../contract/index.ts'
import type { Author, Catalogue } from '../../workflows/index.ts'
import { describeSubject } from './subjects.ts'

/** Something that a person, or else that agent, wrote. */
interface Owned {
  agentId: string | null
}

// Each of these gives the reason why an author may not do something, or undefined if they may.

export function objectionToSubject(
  { caller: { agent }, conversationId }: Author,
  subject: Subject,
  catalogue: Pick<Catalogue, 'creatorOf'>,
): string | undefined {
  // An agent finds only the projects that are granted to it.
  if (!agent || conversationId !== undefined || subject.kind === 'project') return undefined
  if (catalogue.creatorOf(subject) === agent.id) return undefined
  return `Outside a conversation an agent makes claims only about its own work, and it did not create ${describeSubject(subject)}.`
}

export function objectionToTouching(
  { caller: { agent }, conversationId }: Author,
  { agentId }: Owned,
  what: 'claim' | 'check',
): string | undefined {
  if (!agent || agentId === agent.id) return undefined
  if (agentId === null) return `A person wrote that ${what}, so no agent may change it.`
  if (conversationId !== undefined) return undefined
  return `Outside a conversation an agent changes only its own ${what}s.`
}

/** Rewording, retiring or moving a claim does the same to each of its checks. */
export function objectionToMoving(author: Author, checks: Owned[]): string | undefined {
  const isOthers = (check: Owned) => objectionToTouching(author, check, 'check') !== undefined
  if (!checks.some(isOthers)) return undefined
  return 'That claim holds a check that this agent may not change.'
}

export function refuseOn(objection: string | undefined): void {
  if (objection === undefined) return
  throw new CroftError('forbidden', objection, { remedy: 'Ask the person to do it.' })
}
