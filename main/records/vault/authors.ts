import type { Caller } from '../../base/caller.ts'
import type { Signer } from '../../base/signatures.ts'
import { fold } from '../../base/text.ts'
import type { Store } from '../../base/store/index.ts'
import { everyPerson, householdLinkOf } from './readers.ts'

export interface Author {
  name: string
  email: string
  signer: Signer
}

/** The keys of a home, as the vault needs them. A null agent stands for the machine. */
export interface Signing {
  signerOf(agentId: string | null): Signer
  publicKeys(): { agentId: string | null; publicKey: string }[]
}

export const machineEmail = 'croft@machine.croft.invalid'
const agentDomain = '@agent.croft.invalid'

/** An agent signs its own commits. The machine signs a person's, and Croft's own. */
export function authorOf(signing: Signing, caller: Caller | 'croft'): Author {
  if (caller === 'croft') {
    return { name: 'Croft', email: machineEmail, signer: signing.signerOf(null) }
  }

  const { agent, person } = caller
  const email = agent ? agent.id + agentDomain : `${person.id}@person.croft.invalid`
  return { name: (agent ?? person).name, email, signer: signing.signerOf(agent?.id ?? null) }
}

/**
 * Who made a change, and what history says of it. In the shared vault an agent's name is not
 * enough: several people may have a Fern, and an agent may be named after a person.
 */
export function attributed(
  { store, signing }: { store: Store; signing: Signing },
  vault: { kind: 'agent' | 'shared' },
  caller: Caller,
  summary: string,
): { author: Author; summary: string } {
  const author = authorOf(signing, caller)
  const { agent, person } = caller
  if (!agent || vault.kind !== 'shared' || everyPerson(store).length === 1)
    return { author, summary }

  const forWhom = `(for ${person.name})`
  const common = householdLinkOf(store, agent.id)
  const isNamesake = store.get('SELECT 1 FROM people WHERE fold(name) = ?', fold(agent.name))
  return common || isNamesake
    ? { author: { ...author, name: `${(common ?? agent).name} ${forWhom}` }, summary }
    : { author, summary: `${summary} ${forWhom}` }
}

/** Whose key must have signed a commit with this author. */
export function agentIdOf(email: string): string | null {
  return email.endsWith(agentDomain) ? email.slice(0, -agentDomain.length) : null
}
