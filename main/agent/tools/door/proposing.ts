import { parseInput } from '../../../base/failures.ts'
import {
  CroftError,
  entryText,
  type GovernedScope,
  type EntryKind,
} from '../../../contract/index.ts'
import type { Governed, Wish } from '../../../guards/integrity/index.ts'
import { type Actor, type Plan, wordless } from '../../../guards/pipeline/index.ts'
import { entryIdOf, noteId, parseNoteId } from '../../../records/vault/index.ts'
import { togglesFor } from './door-methods.ts'

export const proposable = ['fact', 'decision', 'rejection', 'rule', 'retirement'] as const

interface Proposing {
  kind?: (typeof proposable)[number]
  text?: string
  reason?: string
  binds?: string
  /** The note of the entry to revise or retire. */
  note?: string
}

export function planProposal(
  governed: Pick<Governed, 'propose'>,
  given: Proposing,
  actor: Actor,
  conversationId: string | undefined,
): Plan {
  const { caller, agent } = actor
  const wish = wishOf(given, actor, conversationId)

  return {
    summary: `Propose a ${wish.to === 'supersede' ? 'revision' : (given.kind ?? 'fact')}`,
    admittedBy: togglesFor(agent, ['Write', 'Edit']),
    effects: [{ kind: 'note', access: 'write', vault: agent.vault }],
    // To propose a change to what was decided is the way to disagree with it.
    governed: { ...wordless, kind: 'decision' },
    run() {
      governed.propose(caller, wish, conversationId)
      const text = `Proposed. It is not in force unless ${caller.person.name} accepts it in the inbox.`
      return Promise.resolve({ text })
    },
  }
}

function wishOf(given: Proposing, { agent }: Actor, conversationId: string | undefined): Wish {
  const { kind = 'fact', note = '', binds = '' } = given
  const address = note && parseNoteId(note.includes('://') ? note : noteId(agent.vault, note))
  const id = address && entryIdOf(address.vault, address.path)
  if (kind === 'retirement') {
    if (id) return { to: 'retire', id }
    throw new CroftError('invalid_input', 'soul_vault needs "note" to propose a retirement.', {
      remedy: 'Search for the entry. Its note is under governed/.',
    })
  }

  const said = {
    text: parseInput(entryText, given.text ?? '', 'The "text" to propose'),
    reason: given.reason?.trim() ? parseInput(entryText, given.reason, 'The "reason"') : undefined,
    source: conversationId === undefined ? undefined : { conversationId },
  }
  if (id) return { to: 'supersede', id, revision: said }

  const entryKind: EntryKind = kind === 'rule' ? 'invariant' : kind
  return { to: 'add', entry: { ...said, kind: entryKind, scope: scopeOf(binds, agent.name) } }
}

function scopeOf(binds: string, agent: string): GovernedScope {
  if (binds === 'household') return { kind: 'household' }
  const isItself = ['', 'me', agent].includes(binds)
  return isItself ? { kind: 'agent', name: agent } : { kind: 'project', name: binds }
}
