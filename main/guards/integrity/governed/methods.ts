import type { Caller, Handlers } from '../../../base/caller.ts'
import { CroftError, type Parsed } from '../../../contract/index.ts'
import type { IntegrityNeeds } from '../needs.ts'
import type { Changes, NewEntry } from './changes.ts'
import { listEntries, readChain } from './listing.ts'
import type { Propose, Wish } from './proposals.ts'

export type GovernedHandlers =
  Handlers<`${'facts' | 'decisions' | 'rejections' | 'invariants' | 'governed'}.${string}`>

type Adding = Omit<Parsed<'invariants.add'> & Pick<NewEntry, 'kind'>, 'idea'>

export function createGovernedMethods(
  needs: IntegrityNeeds,
  changes: Changes,
  propose: Propose,
): GovernedHandlers {
  /** A script must not take an agent's call for one that bound anybody, so it fails. */
  function proposeIfAgent({ person, agent }: Caller, wish: Wish): void {
    if (!agent) return
    propose({ person, agent }, wish)
    throw new CroftError('read_only', 'Only people change what is decided, so it is unchanged.', {
      remedy: `The change became a proposal in the inbox, for ${person.name} to accept or discard.`,
    })
  }

  async function add({ agent = '', scope, forGuests, source, ...said }: Adding, caller: Caller) {
    const name = agent || caller.agent?.name
    if (agent) needs.agents.narrow(caller, agent)
    if (source) needs.conversations.find(caller, source.conversationId)

    const bound = scope ?? (name === undefined ? undefined : { kind: 'agent' as const, name })
    if (!bound) throw new CroftError('invalid_input', 'Say whom it binds, with "agent" or "scope".')
    const entry = { ...said, scope: bound, source }
    proposeIfAgent(caller, { to: 'add', entry })
    return { id: await changes.add(caller, { ...entry, forGuests }) }
  }

  return {
    'facts.add': (input, caller) => add({ ...input, kind: 'fact' }, caller),
    'decisions.add': (input, caller) => add({ ...input, kind: 'decision' }, caller),
    'invariants.add': (input, caller) => add({ ...input, kind: 'invariant' }, caller),
    'rejections.add': ({ idea, ...input }, caller) =>
      add({ ...input, kind: 'rejection', text: idea }, caller),

    async 'facts.retire'({ id }, caller) {
      proposeIfAgent(caller, { to: 'retire', id })
      await changes.retire(caller, id)
      return { id }
    },

    async 'governed.revise'({ id, forGuests, ...revision }, caller) {
      proposeIfAgent(caller, { to: 'supersede', id, revision })
      return { id: await changes.supersede(caller, id, { ...revision, forGuests }) }
    },

    'governed.list': (input, caller) => listEntries(needs, caller, input),
    'governed.read': ({ id }, caller) => readChain(needs, caller, id),
  }
}
